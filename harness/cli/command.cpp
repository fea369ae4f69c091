#include "harness/cli/command.hpp"

#include "codec/base/text.hpp"
#include "harness/corpus/wildcards.hpp"
#include "harness/support/failure.hpp"

namespace tor::cli {

std::vector<std::string> Given::all(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Given::value(std::string_view name) const {
  const std::vector<std::string> values = all(name);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::optional<std::uint64_t> Given::amount(std::string_view name) const {
  return has(name) ? parse_number(*value(name)) : std::nullopt;
}

std::optional<fs::path> Given::path(std::string_view name) const {
  if (value(name) == "") throw Failure("{}: expected a path, found an empty argument", name);
  return has(name) ? std::optional(typed_path(*value(name))) : std::nullopt;
}

std::vector<fs::path> Given::paths(std::string_view name) const {
  std::vector<fs::path> paths;
  for (const std::string& word : all(name)) append(paths, typed_paths(word));
  return paths;
}

bool Command::has(std::string_view argument) const {
  return std::ranges::count(arguments, argument, &Argument::name) > 0;
}

std::vector<Argument> Command::own_arguments() const {
  std::vector<Argument> own = arguments;
  if (!guards.empty() && !has("--force")) own.push_back({"--force", "", "Lift every guard"});
  return own;
}

std::vector<Argument> Command::all_arguments() const {
  std::vector<Argument> all = own_arguments();
  append(all, common_arguments());
  return all;
}

}  // namespace tor::cli
