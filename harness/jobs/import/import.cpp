#include "harness/jobs/import/import.hpp"

#include "codec/base/text.hpp"
#include "harness/jobs/import/page.hpp"
#include "harness/store/output_folder.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"

namespace tor::ksy {
namespace {

struct Rejection {
  Page::Origin origin;
  std::string message;
};

/// Loads the pages, as any command would. So the engine alone decides what a page can say.
std::optional<Rejection> try_loading(const std::vector<Page>& pages) {
  std::vector<PageText> texts;
  texts.reserve(pages.size());
  for (const Page& page : pages) texts.push_back({page.name, page.name + ".md", page.text});
  try {
    const Registry registry(texts);
    std::vector<const Format*> all;
    for (const auto& format : registry.formats()) all.push_back(format.get());
    registry.compile(all);
    return std::nullopt;
  } catch (const PageError& error) {
    // It reads "FILE:LINE: MESSAGE".
    const std::string_view text = error.what();
    const std::size_t colon = text.find(':');
    const std::size_t end = text.find(": ");
    const auto file = std::ranges::find(texts, text.substr(0, colon), &PageText::file);
    if (file == texts.end()) return Rejection{pages[0].origins[0], std::string(text)};
    const std::size_t line = parse_number(text.substr(colon + 1, end - colon - 1)).value_or(1);
    return Rejection{pages[file - texts.begin()].origins.at(line - 1),
                     std::string(text.substr(end + 2))};
  }
}

/// A value whose row does not load is left out, and spelt out wherever another row needs it.
std::vector<Page> make_pages(const std::list<Description>& descriptions) {
  std::vector<const Description*> wanted;
  for (const Description& description : descriptions) {
    if (wanted.empty() || !description.is_varint()) wanted.push_back(&description);
  }
  const Headings headings(descriptions);
  for (std::map<const Field*, std::string> left_out;;) {
    const Records records = make_records(wanted, headings, left_out);
    std::vector<Page> pages;
    pages.reserve(wanted.size());
    for (const Description* one : wanted) pages.push_back(write_page(*one, records, headings));
    const std::optional<Rejection> rejection = try_loading(pages);
    if (!rejection) return pages;
    const Field* const field = rejection->origin.field;
    if (field == nullptr || !field->value)
      rejection->origin.place.fail("a page cannot say this: {}", rejection->message);
    left_out = records.values_left_out;
    left_out[field] = rejection->message;
  }
}

}  // namespace

Outcome import_description(const Workspace& workspace, const ImportOptions& options) {
  for (const fs::path& folder : options.import_folders) {
    if (!is_directory(folder)) throw Failure("--imports {}: no such folder", path_text(folder));
  }
  Outcome outcome;
  std::vector<Page> pages;
  try {
    pages = make_pages(read_descriptions(options.description, options.import_folders));
  } catch (const Error& error) {
    throw Failure("{}:{}: {}", *error.place.file, error.place.line, error.message);
  }

  OutputFolder out(options.out);
  std::vector<std::string> files;
  Json::Array losses;
  for (const Page& page : pages) {
    const std::string name = "formats/" + page.name + ".md";
    out.write(name, sha256(page.text), pieces_of(as_bytes(page.text)));
    files.push_back((options.out / name).generic_string());
    for (const Page::Loss& loss : page.losses) {
      outcome.body.push_back(
          fmt::format("{}:{}: {} {}", *loss.place.file, loss.place.line, loss.name, loss.what));
      losses.emplace_back(Json::Object{{"file", *loss.place.file},
                                       {"line", loss.place.line},
                                       {"name", loss.name},
                                       {"message", loss.what}});
    }
  }
  outcome.json.set("format", pages[0].name).set("pages", files).set("left_out", losses);
  outcome.guards = out.guards();
  if (!workspace.passes(outcome)) {
    outcome.summary.emplace_back("nothing was written");
    return outcome;
  }
  out.commit();
  outcome.listing = files;
  outcome.summary.push_back(fmt::format("wrote {}; read files with --docs {} --as {}",
                                        counted(pages.size(), "page"), path_text(options.out),
                                        pages[0].name));
  return outcome;
}

}  // namespace tor::ksy
