#include "harness/store/table_copies.hpp"

#include "harness/store/version_1/spelling.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/not_json.hpp"

namespace tor {

std::string table_copy_path(std::string_view page, std::string_view text) {
  return fmt::format("_tables/{}.{:.12}.md", page, sha256(text));
}

TableCopies read_table_copies(const Json& stored) {
  TableCopies copies;
  for (const auto& [page, path] : stored.object()) copies[page] = path.plain_path();
  return copies;
}

CurrentTables::CurrentTables(const Spec& spec) {
  for (const std::string& page : spec.pages()) {
    std::string text = spec.codec_tables(page);
    if (text.empty()) continue;
    paths_[page] = table_copy_path(page, text);
    texts_[paths_[page]] = std::move(text);
  }
}

TableCopies CurrentTables::for_format(const Format& format) const {
  TableCopies copies;
  for (const auto& [page, path] : paths_) {
    if (page == format.name() || std::ranges::count(format.info().other_pages, page) > 0)
      copies[page] = path;
  }
  return copies;
}

StoredPages::StoredPages(std::vector<PageText> pages, std::shared_ptr<const Registry> same)
    : pages_(std::move(pages)),
      registry_(same ? std::move(same) : std::make_shared<Registry>(pages_)) {}

const Registry& StoredPages::version_1_registry(const std::set<std::string>& tables) {
  std::shared_ptr<const Registry>& registry = for_tables_[tables];
  if (!registry) {
    const std::vector<PageText> converted = version_1::converted_pages(*registry_, pages_, tables);
    registry = converted.empty() ? registry_ : std::make_shared<Registry>(converted);
  }
  return *registry;
}

const Registry& StoredTables::registry_for(const TableCopies& copies) const {
  const std::scoped_lock lock(mutex_);
  return load_once(copies).registry();
}

const Registry& StoredTables::version_1_registry(const TableCopies& copies,
                                                 const std::set<std::string>& tables) const {
  const std::scoped_lock lock(mutex_);
  return load_once(copies).version_1_registry(tables);
}

StoredPages& StoredTables::load_once(const TableCopies& copies) const {
  if (const auto known = loaded_.find(copies); known != loaded_.end()) return known->second;
  std::vector<PageText> pages;
  bool current = true;
  for (const auto& [page, path] : copies) {
    if (!exists(folder_ / path)) {
      throw Failure(
          "{} is missing; the rows need the whole folder that was written, not a part of it",
          path_text(folder_ / path));
    }
    const PageText& read = pages.emplace_back(PageText{
        page, (folder_ / path).generic_string(), std::string(as_text(read_inside(folder_, path)))});
    if (is_lfs_pointer(read.text)) throw Failure("{}: found {}", read.file, lfs_pointer_advice);
    current = current && read.text == current_->spec().codec_tables(page);
  }
  return loaded_.try_emplace(copies, std::move(pages), current ? current_ : nullptr).first->second;
}

}  // namespace tor
