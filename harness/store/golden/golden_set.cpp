#include "harness/store/golden/golden_set.hpp"

#include "codec/core/member_path.hpp"
#include "harness/store/golden/conflicts.hpp"
#include "harness/store/version_1/golden_set.hpp"

namespace tor {
namespace {

constexpr std::int64_t golden_format_version = 2;
constexpr std::string_view header_name = "golden.json";

/// Sets `hashes_only`, and returns the format version.
std::int64_t read_golden_header(const fs::path& folder, GoldenSet& set) {
  std::int64_t version = 0;
  try {
    const Json header = Json::parse(as_text(read_inside(folder, header_name)));
    version = header["format_version"].integer();
    header.require_version(golden_format_version);
    set.hashes_only = header["hashes_only"].boolean();
    return version;
  } catch (const Json::Error& error) {
    const std::string message = error.in(path_text(folder / header_name));
    if (version > golden_format_version) throw NewerGoldenSet("{}", message);
    throw Failure("{}", message);
  }
}

/// Reads the files of a version 2 set. Where one has conflicts, it takes all that either side has.
class SetReader {
 public:
  SetReader(const fs::path& folder, MergeSide side, GoldenSet& set)
      : folder_(folder), side_(side), set_(set) {}

  void run() {
    for (Bytes& text : sides_of(lock_name)) add_lock(parse_lock(std::move(text), shown(lock_name)));
    for (Bytes& text : sides_of(GoldenSet::records_name))
      add_records(parse_records(std::move(text), shown(GoldenSet::records_name)));
    for (const Bytes& text : sides_of(AcceptedTables::file_name))
      set_.tables.read(text, shown(AcceptedTables::file_name), set_.records);
    for (auto& [name, record] : set_.records) {
      for (LayerRecord& layer : record.layers) require_tables(name, layer);
    }
  }

 private:
  std::string shown(std::string_view name) const { return path_text(folder_ / name); }

  /// The one that stands comes first.
  std::vector<Bytes> sides_of(std::string_view name) {
    std::vector<Bytes> texts;
    texts.push_back(read_inside(folder_, name));
    std::optional<ConflictSides> sides = split_conflicts(texts.front());
    if (!sides) return texts;
    if (side_ == MergeSide::none) {
      throw Failure("{}:{}: it has the conflict markers of a merge; tor accept mends them",
                    shown(name), sides->line);
    }
    set_.half_merged = true;
    if (side_ == MergeSide::theirs) std::swap(sides->ours, sides->theirs);
    texts.front() = std::move(sides->ours);
    texts.push_back(std::move(sides->theirs));
    return texts;
  }

  void add_lock(Lock lock) {
    set_.lock.merge(lock);
    for (const auto& [name, hash] : lock) {
      if (set_.lock.at(name) != hash) set_.unsettled.insert(name);
    }
  }

  void add_records(Records records) {
    set_.records.merge(records);
    for (const auto& [name, other] : records) {
      const FileRecord& record = set_.records.at(name);
      if (record.options != other.options) {
        throw Failure("{}: the sides of a merge record other options for {}: {} and {}",
                      shown(GoldenSet::records_name), name, record.options.dump(),
                      other.options.dump());
      }
      if (record != other) set_.unsettled.insert(name);
    }
  }

  /// One branch can replace the tables that another has accepted a new source with.
  void require_tables(const std::string& name, LayerRecord& layer) {
    const std::optional<std::string> key = set_.tables.missing_key(layer);
    if (!key) return;
    if (side_ == MergeSide::none) {
      throw Failure("{}: \"{}\" is missing; after a merge, tor accept mends that",
                    shown(AcceptedTables::file_name), *key);
    }
    layer.pages.reset();
    layer.naming.reset();
    set_.half_merged = true;
    set_.unsettled.insert(name);
  }

  const fs::path& folder_;
  MergeSide side_;
  GoldenSet& set_;
};

}  // namespace

/// Not export_folder_name(): the place must not move when a format is added.
std::string golden_content_path(const std::string& source, std::string_view part) {
  return fmt::format("files/{}/{}", storable_name(source), part);
}

bool GoldenSet::exists_in(const fs::path& folder) {
  return exists(folder / header_name) || exists(folder / records_name);
}

GoldenSet GoldenSet::read(const Workspace& workspace, const fs::path& folder, MergeSide side) {
  if (!exists_in(folder)) {
    throw Failure("{}: expected a golden set, found {}; tor accept makes one", path_text(folder),
                  is_directory(folder) ? "none in the folder" : "no such folder");
  }
  GoldenSet set;
  set.layers_of = [folder](const std::string& source) {
    return Json::parse(as_text(read_inside(folder, golden_content_path(source))));
  };
  const std::int64_t version = read_golden_header(folder, set);
  if (version == 1) {
    set.lock = read_lock(folder);
    version_1::read_golden_set(workspace, folder, set);
  } else {
    SetReader(folder, side, set).run();
  }
  for (const auto& [name, hash] : set.lock) {
    if (!set.records.contains(name))
      throw Failure("{} lists \"{}\", which {} does not have", path_text(folder / lock_name), name,
                    records_name);
  }
  for (const auto& [name, record] : set.records) {
    if (!set.lock.contains(name))
      throw Failure("{}: {} is missing", path_text(folder / lock_name), name);
  }
  // A scan leaves litter out, so the gate would take it for missing.
  const auto is_of_litter = [](const auto& file) { return is_litter(file.first); };
  std::erase_if(set.lock, is_of_litter);
  std::erase_if(set.records, is_of_litter);
  std::erase_if(set.unsettled, [](const std::string& name) { return is_litter(name); });
  return set;
}

void GoldenSet::write(StagedFolder& staged) const {
  const Json header =
      Json::Object{{"format_version", golden_format_version}, {"hashes_only", hashes_only}};
  staged.write(std::string(header_name), as_bytes(header.dump(1) + '\n'));
  staged.write(std::string(lock_name), as_bytes(lock_text(lock)));
  staged.write(std::string(records_name), as_bytes(records_text(records)));
  staged.write(std::string(AcceptedTables::file_name), as_bytes(tables.text(records)));
  for (const std::string& file : obsolete_files) staged.drop(file);
}

Corpus GoldenSet::scan(const Workspace& workspace, const std::vector<fs::path>& paths,
                       const fs::path& folder) const {
  const auto ignored = exists_in(folder) ? std::optional(folder) : std::nullopt;
  Corpus corpus = Corpus::scan(workspace, paths, ignored);
  const std::string prefix = workspace.root ? "" : lock_prefix(corpus, lock);
  if (!prefix.empty()) {
    Workspace above = workspace;
    above.root = corpus.root;
    for (auto levels = std::ranges::count(prefix, '/'); levels > 0; --levels)
      above.root = above.root->parent_path();
    corpus = Corpus::scan(above, paths, ignored);
  }
  corpus.adopt_spellings(locked_names(lock));
  return corpus;
}

DecodeOptions GoldenSet::options_for(const Workspace& workspace, const std::string& name) const {
  DecodeOptions given = workspace.decoding;
  // An archive is locked whole, by its hash.
  given.excludes_member = nullptr;
  const auto record = records.find(name);
  if (record == records.end()) return given;
  DecodeOptions recorded = with_recorded_options(given, record->second.options);
  if (without_as(given).settings.empty()) return recorded;
  // Format options that are given replace all of the set's, but the file keeps its format.
  if (const std::string as = recorded.read_as(); !as.empty())
    given.settings.emplace(as_setting, as);
  return given;
}

}  // namespace tor
