#include "harness/corpus/workspace.hpp"

#include "codec/base/text.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/log.hpp"
#include "harness/support/mapped_files.hpp"

namespace tor {
namespace {

/// Of files such as invk.md.txt or loot.markdown, unless the page itself is there too.
void warn_of_misnamed_pages(const std::vector<fs::path>& others,
                            const std::map<std::string, fs::path>& pages, Workspace& workspace) {
  const std::vector<PageText> built_in = built_in_pages();
  std::vector<std::string> warnings;
  for (const fs::path& path : others) {
    const std::string file = lower(path_text(path.filename()));
    const std::string name = file.substr(0, file.find('.'));
    const bool is_meant = std::ranges::count(built_in, name, &PageText::name) > 0 ||
                          file.find(".md") != file.npos || file.ends_with(".markdown");
    if (name.empty() || !is_meant || pages.contains(name)) continue;
    warnings.push_back(fmt::format("{}: passed over, as a page is a file named {}.md",
                                   path.lexically_normal().generic_string(), name));
    workspace.partly_read_pages.insert(name);
  }
  std::ranges::sort(warnings);
  append(workspace.docs_warnings, std::move(warnings));
}

std::vector<PageText> read_pages(const fs::path& docs, Workspace& workspace) {
  constexpr std::uint64_t longest_page = 16 << 20;
  if (!is_directory(docs)) throw Failure("--docs {}: no such folder", path_text(docs));
  const std::optional<fs::path> folder = find_any_case(docs, "formats");
  if (!folder || !is_directory(*folder)) {
    throw Failure("--docs {}: expected the folder that holds formats/, found no formats/ in it",
                  path_text(docs));
  }
  std::map<std::string, fs::path> by_name;
  std::vector<fs::path> others;
  for (const fs::directory_entry& entry : fs::directory_iterator(*folder)) {
    const std::string name = lower(path_text(entry.path().stem()));
    if (!equal_any_case(path_text(entry.path().extension()), ".md") || name.starts_with('.') ||
        entry.is_directory()) {
      if (!entry.is_directory()) others.push_back(entry.path());
      continue;
    }
    if (const auto [first, added] = by_name.emplace(name, entry.path()); !added) {
      throw Failure("{} and {} are both the page of {}; remove one",
                    path_text(std::min(first->second, entry.path())),
                    path_text(std::max(first->second, entry.path())), name);
    }
  }
  warn_of_misnamed_pages(others, by_name, workspace);
  std::vector<PageText> pages;
  pages.reserve(by_name.size());
  for (const auto& [name, path] : by_name) {
    pages.push_back({name, path.lexically_normal().generic_string(),
                     std::string(as_text(read_file(path, longest_page)))});
  }
  return pages;
}

/// Returns the warnings of the guards that --allow names, which the user already knows of.
std::vector<std::string> settle_guards(const Workspace& workspace, Outcome& outcome) {
  constexpr std::size_t most_shown = 20;
  std::vector<std::string> named;
  std::map<std::string, std::size_t> stopped;
  for (Problem& guard : std::exchange(outcome.guards, {})) {
    if (workspace.allowed.lifts(guard.rule)) {
      (workspace.allowed.names(guard.rule) ? named : outcome.warnings).push_back(guard.text());
      continue;
    }
    guard.message += fmt::format("; --allow {} {}", guard.rule, guard.if_allowed);
    guard.folded = ++stopped[guard.rule] > most_shown && !workspace.verbose;
    outcome.problems.push_back(std::move(guard));
  }
  for (const auto& [rule, count] : stopped) {
    if (count <= most_shown || workspace.verbose) continue;
    outcome.summary.insert(
        outcome.summary.begin(),
        fmt::format("and {} more of {}; --verbose lists them", count - most_shown, rule));
  }
  return named;
}

void fail_on_warnings(Outcome& outcome) {
  outcome.strict = true;
  std::vector<std::string> all = log::warnings_so_far();
  append(all, outcome.warnings);
  for (std::string& warning : all) {
    outcome.problems.push_back(
        {.verdict = verdict::warning, .message = std::move(warning), .folded = true});
  }
  if (const auto count = std::ranges::count(outcome.problems, verdict::warning, &Problem::verdict))
    outcome.summary.push_back("failed by --strict: " + counted(count, "warning"));
}

}  // namespace

Workspace Workspace::open(const std::optional<fs::path>& docs) {
  Workspace workspace;
  workspace.registry =
      std::make_shared<Registry>(docs ? read_pages(*docs, workspace) : std::vector<PageText>());
  const std::set<std::string>& partly_read = workspace.registry->spec().partly_read_pages();
  workspace.partly_read_pages.insert(partly_read.begin(), partly_read.end());
  if (docs && std::ranges::none_of(workspace.registry->spec().tables(), &PageTable::outside)) {
    workspace.docs_warnings.emplace_back(
        "--docs gave no table that is recognised, so all are built in");
  }
  workspace.decoding.digest = digest;
  workspace.decoding.spill = spill_to_scratch;
  workspace.decoding.progress = [](std::uint64_t offset, std::uint64_t size) {
    release_mapped_pages();
    show_progress("decoding", offset, size);
  };
  return workspace;
}

std::vector<std::string> Workspace::tables_taken(const std::set<std::string>& except_pages) const {
  const std::vector<PageText> built_in = built_in_pages();
  std::vector<std::string> lines;
  std::vector<std::string> unchanged;
  fs::path folder;
  for (const std::string& page : registry->spec().pages()) {
    std::vector<std::string> headings;
    std::string file;
    for (const PageTable& table : registry->spec().tables()) {
      if (table.page != page || !table.outside) continue;
      file = table.file;
      const std::string name = table.heading.empty() ? std::string(table.kind.name) : table.heading;
      if (std::ranges::count(headings, name) == 0) headings.push_back(name);
    }
    if (file.empty() || except_pages.contains(page)) continue;
    const auto own = std::ranges::find(built_in, page, &PageText::name);
    if (own == built_in.end() && !verbose) {
      lines.push_back(fmt::format("{} from {}", page, file));
    } else if (!verbose && as_text(read_file(file)) == own->text) {
      folder = fs::path(file).parent_path();
      unchanged.push_back(path_text(fs::path(file).filename()));
    } else {
      lines.push_back(fmt::format("tables from {}: {}", file, join(headings, ", ")));
    }
  }
  if (!unchanged.empty()) {
    lines.push_back(fmt::format("tables from {}, the same as those built in: all of {}",
                                folder.generic_string(), join(unchanged, ", ")));
  }
  return lines;
}

std::vector<std::string> Workspace::notes_of_pages() const {
  const Spec& spec = registry->spec();
  const std::set<std::string> unused_pages =
      verbose ? std::set<std::string>() : page_use->unused_pages(*registry);
  std::vector<std::string> evidence = spec.notes();
  for (const PageTable& table : spec.tables()) {
    if (!unused_pages.contains(table.page)) continue;
    std::erase_if(evidence,
                  [&](const std::string& note) { return note.starts_with(table.file + ':'); });
  }
  std::vector<std::string> notes = tables_taken(unused_pages);
  append(notes, std::move(evidence));
  if (!verbose) return notes;
  const std::vector<std::string> warned = unused_page_warnings();
  for (const PageTable* table : page_use->unused(*registry, decoding.only_format)) {
    std::string line = page_use->why_unused(*registry, *table);
    if (std::ranges::count(warned, line) == 0) notes.push_back(std::move(line));
  }
  return notes;
}

std::vector<Problem> Workspace::guards_of_pages() const {
  std::vector<Problem> guards;
  for (const PageTable& table : registry->spec().tables()) {
    if (table.stray_byte_order == 0) continue;
    guards.push_back(unclear_byte_order.raise_in(
        table.file, table.stray_byte_order, "",
        "this looks like \"Byte order: big\", which counts only as a paragraph of its own; write "
        "it so, or write \"Byte order: little\" so"));
  }
  return guards;
}

void Workspace::conclude(Outcome& outcome) const {
  exclusions->report(outcome);
  append(outcome.warnings, unused_page_warnings());
  const std::vector<std::string>& of_pages = registry->spec().warnings();
  outcome.warnings.insert(outcome.warnings.begin(), of_pages.begin(), of_pages.end());
  append(outcome.warnings, docs_warnings);
  std::vector<std::string> named = settle_guards(*this, outcome);
  if (strict) fail_on_warnings(outcome);
  append(outcome.warnings, std::move(named));
}

bool Workspace::passes(const Outcome& outcome) const {
  Outcome concluded{
      .problems = outcome.problems, .guards = outcome.guards, .warnings = outcome.warnings};
  conclude(concluded);
  return concluded.ok();
}

Json options_json(const DecodeOptions& options) {
  Json json = Json::Object();
  if (!options.only_format.empty()) json.set("format", options.only_format);
  for (const auto& [name, value] : options.settings) json.set(name, value);
  return json;
}

DecodeOptions with_recorded_options(DecodeOptions given, const Json& recorded) {
  for (const auto& [name, value] : recorded.object()) {
    if (name != "format") {
      given.settings.emplace(name, value.string());
    } else if (given.only_format.empty()) {
      given.only_format = value.string();
    }
  }
  return given;
}

void require_read_as(const DecodeOptions& given, std::string_view recorded, std::string_view record,
                     std::string_view name) {
  const std::string as = given.read_as();
  if (as.empty() || as == recorded) return;
  throw Failure("--as {}: {} has {} {}; leave out --as to read it that way", as, record, name,
                recorded.empty() ? "read without --as" : fmt::format("as {}", recorded));
}

DecodeOptions without_as(DecodeOptions options) {
  options.settings.erase(std::string(as_setting));
  return options;
}

}  // namespace tor
