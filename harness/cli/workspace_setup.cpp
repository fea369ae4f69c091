#include "harness/cli/workspace_setup.hpp"

#include <thread>

#include "codec/base/text.hpp"
#include "harness/cli/slips.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/os/system.hpp"

namespace tor::cli {
namespace {

void require_format(std::string_view flag, const Registry& registry, const std::string& name) {
  const std::vector<std::string> names = registry.names();
  if (std::ranges::count(names, name) > 0) return;
  const std::string near = suggestion(name, names);
  throw Failure("{}: expected one of {}, found \"{}\"{}", flag, join(names, ", "), name,
                near.empty() ? "; --docs DIR adds the formats of other pages" : near);
}

/// Besides the commands' guards there are those of the formats: a finding of their lint stops a
/// build, and a refusal stops a merge.
Allowed allowed_by(const Given& given, const Registry& registry) {
  std::vector<std::string> guards{std::string(unclear_byte_order.rule)};
  for (const Limit& limit : limit::all) guards.emplace_back(limit.rule);
  for (const auto& format : registry.formats()) {
    if (!format->is_deferred())
      guards.insert(guards.end(), format->info().rules.begin(), format->info().rules.end());
  }
  for (const Command& command : commands()) {
    for (const Guard& guard : command.guards) guards.emplace_back(guard.rule);
  }
  Allowed allowed{.all = given.has("--force")};
  for (const std::string& rule : given.all("--allow")) {
    const std::size_t dot = rule.find('.');
    const Format* format = dot == rule.npos ? nullptr : registry.find(rule.substr(0, dot));
    if (std::ranges::count(guards, rule) == 0 && format == nullptr) {
      throw Failure("--allow: there is no guard \"{}\"{}", rule, suggestion(rule, guards));
    }
    allowed.rules.insert(rule);
  }
  return allowed;
}

}  // namespace

Workspace open_workspace(const Given& given) {
  const std::optional<fs::path> docs = given.path("--docs");
  if (docs) refuse_docs_too_deep(*docs);
  Workspace workspace = Workspace::open(docs);
  workspace.root = given.path("--root");
  workspace.verbose = given.has("--verbose");
  workspace.strict = given.has("--strict");
  workspace.allowed = allowed_by(given, *workspace.registry);
  workspace.workers = {
      given.amount("--jobs").value_or(std::max(1U, std::thread::hardware_concurrency())),
      os::is_terminal(os::Stream::errors) && !given.has("--quiet") && !workspace.verbose};
  DecodeOptions& decoding = workspace.decoding;
  if (const auto format = given.value("--format")) {
    require_format("--format", *workspace.registry, *format);
    decoding.only_format = *format;
    workspace.named_formats.insert(*format);
  }
  if (const auto format = given.value("--as")) {
    require_format("--as", *workspace.registry, *format);
    decoding.settings.emplace(as_setting, *format);
    workspace.named_formats.insert(*format);
  }
  for (const std::string& item : given.all("--expect"))
    workspace.named_formats.insert(item.substr(0, item.find('=')));
  for (const auto& format : workspace.registry->formats()) {
    for (const FormatOption& option : format->info().options) {
      const std::string flag = fmt::format("--{}", option.name);
      if (given.has(flag))
        decoding.settings[std::string(option.name)] = given.value(flag).value_or("true");
    }
  }
  for (const Limit& limit : limit::all) {
    if (const auto amount = given.amount(limit.flag)) decoding.limits.*limit.value = *amount;
  }
  const auto exclusions = std::make_shared<Exclusions>();
  for (const std::string& glob : given.all("--exclude")) exclusions->add(glob);
  exclusions->may_match_nothing = given.project_lines.contains("--exclude");
  workspace.exclusions = exclusions;
  decoding.excludes_member = [exclusions](std::string_view path) {
    return exclusions->excludes(path);
  };
  return workspace;
}

Expectations expectations(const Workspace& workspace, const Given& given) {
  Expectations expected;
  for (const std::string& item : given.all("--expect")) {
    const std::size_t equals = item.find('=');
    const auto count = equals == item.npos ? std::nullopt : parse_number(item.substr(equals + 1));
    if (!count) throw Failure("--expect: expected FORMAT=N, found \"{}\"", item);
    const std::string name = item.substr(0, equals);
    if (name != "files") require_format("--expect", *workspace.registry, name);
    expected.emplace_back(name, *count);
  }
  return expected;
}

}  // namespace tor::cli
