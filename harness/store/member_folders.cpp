#include "harness/store/member_folders.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/core/members.hpp"
#include "harness/corpus/names.hpp"

namespace tor {
namespace {

/// A key that only this file gives to a layer: the archive has gained or lost a member.
constexpr std::string_view changed_key = "members_changed";

/// One past the last of the layers that lie in layer `at`.
std::size_t end_of_layer(const Json::Array& layers, std::size_t at) {
  const std::uint64_t depth = layers[at]["depth"].count();
  for (++at; at < layers.size() && layers[at]["depth"].count() > depth;) ++at;
  return at;
}

Json::Array layers_from(const Json::Array& layers, std::size_t at) {
  return {layers.begin() + static_cast<std::ptrdiff_t>(at),
          layers.begin() + static_cast<std::ptrdiff_t>(end_of_layer(layers, at))};
}

/// The folder that holds an archive's members, with a final slash unless it is empty. The archive's
/// own rows lie in a folder beside them, such as "_0.zip".
std::string members_folder(const Json& archive) {
  if (archive["tables"].array().empty()) return {};
  const std::string file = archive["tables"].array().front()["file"].plain_path();
  const std::string_view own = folder_of(file);
  return std::string(folder_of(own.substr(0, own.size() - 1)));
}

/// The folder of the member that `layers` are. Empty if they have no file or no number.
std::string own_folder(const Json::Array& layers, const std::string& beside) {
  const std::vector<Part> parts = parts_of(layers);
  if (parts.empty() || layers.front().find("index") == nullptr) return {};
  return parts.front().file.substr(0, parts.front().file.find('/', beside.size()));
}

/// A layer, or a part of one, whose files lie in the folder `to` instead of `from`. Without `to`,
/// it loses all that is peculiar to its member, so that two can be compared.
Json relocated(const Json& item, const std::string& from, const std::optional<std::string>& to) {
  Json::Object copy;
  for (const auto& [key, value] : item.object()) {
    if (key == "file") {
      const std::string file = value.string();
      copy.emplace_back(key, to.value_or("") + file.substr(std::min(from.size(), file.size())));
    } else if (value.is_array()) {
      Json::Array items;
      for (const Json& inner : value.array()) items.push_back(relocated(inner, from, to));
      copy.emplace_back(key, std::move(items));
    } else if (to || !(key.starts_with("sha256") || key == "entry" || key == "next_number" ||
                       key == "csv")) {
      copy.emplace_back(key, value);
    }
  }
  return copy;
}

class MemberEditor {
 public:
  MemberEditor(const Registry& registry, const Json& layers, FolderChanges& changes)
      : registry_(registry), changes_(changes) {
    for (Json layer : layers.array()) exported_.push_back(std::move(layer));
  }

  /// The layers without the members whose files have all been deleted.
  Json::Array without_removed() {
    Json::Array kept;
    std::vector<std::size_t> open;  // The layers around this one, by their places in `kept`.
    for (std::size_t at = 0; at < exported_.size();) {
      open.resize(std::min<std::size_t>(open.size(), exported_[at]["depth"].count()));
      if (!open.empty() && is_archive(kept[open.back()]) && is_deleted(at)) {
        kept[open.back()].set(changed_key, true);
        updates.push_back(fmt::format("removed member {}", number_of(exported_[at])));
        at = end_of_layer(exported_, at);
        continue;
      }
      open.push_back(kept.size());
      origins_.push_back(at);
      kept.push_back(without_deleted_streams(exported_[at++]));
    }
    return kept;
  }

  /// Those layers, which gave the tree `root`, and the new members that their rows name.
  Json::Array with_added(const Json::Array& layers, const Node& root) {
    Json::Array all;
    std::size_t next = 0;
    add_layer(layers, next, root, all);
    return all;
  }

  /// The file that a part stands for.
  const std::string& file_of(const std::string& part) const {
    const auto found = new_files_.find(part);
    return found == new_files_.end() ? part : found->second;
  }

  std::vector<std::string> updates;
  bool added = false;

 private:
  static std::uint64_t number_of(const Json& layer) {
    const Json* index = layer.find("index");
    return index == nullptr ? 0 : index->count();
  }

  bool is_archive(const Json& layer) const {
    const Format* format = registry_.find(layer["format"].string());
    return format != nullptr && lists_members(*format);
  }

  bool is_deleted(std::size_t at) const {
    if (changes_.missing.empty()) return false;
    const std::vector<Part> parts = parts_of(layers_from(exported_, at));
    return !parts.empty() && std::ranges::all_of(parts, [&](const Part& part) {
      return changes_.missing.contains(part.file);
    });
  }

  /// A user who removes a member may well delete its compressed stream too.
  Json without_deleted_streams(Json layer) const {
    if (changes_.missing.empty() || !is_archive(layer)) return layer;
    std::set<std::uint64_t> removed;
    const std::size_t end = end_of_layer(exported_, origins_.back());
    for (std::size_t at = origins_.back() + 1; at < end; at = end_of_layer(exported_, at)) {
      if (is_deleted(at)) removed.insert(number_of(exported_[at]));
    }
    Json::Array kept;
    for (Json one : layer["kept"].array()) {
      const bool goes = one["kind"].string() == name_of(KeptKind::stream) &&
                        removed.contains(one["index"].count()) &&
                        changes_.missing.contains(one["file"].string());
      if (!goes) kept.push_back(std::move(one));
    }
    layer.set("kept", std::move(kept));
    return layer;
  }

  void add_layer(const Json::Array& layers, std::size_t& next, const Node& node, Json::Array& all) {
    const std::size_t own = next++;
    const std::size_t place = all.size();
    all.push_back(layers[own]);
    std::set<std::size_t> wanted;
    for (const MemberRow& row : member_rows(node.content)) wanted.insert(row.number);
    std::map<std::size_t, Json::Array> members;
    for (const Node& child : node.children) {
      wanted.erase(child.index.value_or(0));
      add_layer(layers, next, child, members[child.index.value_or(0)]);
    }
    for (const std::size_t number : wanted) {
      Json::Array member = new_member(origins_[own], number);
      if (member.empty()) continue;
      members[number] = std::move(member);
      all[place].set(changed_key, true);
    }
    for (auto& [number, member] : members) {
      // The only member of a ZIP had no number, and needs one beside another.
      if (members.size() > 1) member.front().set("index", number);
      append(all, std::move(member));
    }
  }

  /// Empty if there is no file or folder of that number.
  Json::Array new_member(std::size_t archive, std::size_t number) {
    const std::string beside = members_folder(exported_[archive]);
    const std::string start = beside + std::to_string(number);
    std::vector<std::string> found;
    for (auto one = changes_.numbered.lower_bound(start);
         one != changes_.numbered.end() && one->first < start + '/'; ++one) {
      found.push_back(one->first);
    }
    if (found.empty()) return {};
    if (found.size() > 1) {
      throw Json::Error{fmt::format("{} and {} would both be member {}; give one another number",
                                    found[0], found[1], number)};
    }
    const std::string& path = found.front();
    const std::set<std::string> files = std::move(changes_.numbered.extract(path).mapped());
    const bool is_plain = files == std::set{path} || files == std::set{path + "/data.bin"};
    Json::Array layers =
        is_plain ? plain_member(archive, *files.begin()) : copied_member(archive, path, files);
    layers.front().set("index", number);
    for (Json& layer : layers) layer.set("entry", std::string(new_entry_mark) + path);
    updates.push_back(fmt::format("added member {} from {}", number, path));
    added = true;
    return layers;
  }

  Json::Array plain_member(std::size_t archive, const std::string& file) {
    // Under a name of its own, as a part's suffix says how it is read, and ".hex" would be as text.
    const std::string part = file + ".new";
    new_files_[part] = file;
    const Json kept = Json::Object{{"kind", name_of(KeptKind::carried)},
                                   {"name", "data"},
                                   {"index", 0},
                                   {"file", Json::exact_text(part)},
                                   {"sha256", ""}};
    return {Json::Object{{"depth", exported_[archive]["depth"].count() + 1},
                         {"format", raw_format().name()},
                         {"settings", Json::Object()},
                         {"tables", Json::Array()},
                         {"kept", Json::Array{kept}}}};
  }

  /// A folder of rows has no manifest of its own, so it takes the layers of the member that it was
  /// copied from. That is known by its files, and then by what follows the number in its name.
  Json::Array copied_member(std::size_t archive, const std::string& path,
                            const std::set<std::string>& files) const {
    const std::string beside = members_folder(exported_[archive]);
    const auto after_number = [&](const std::string& folder) {
      return folder.substr(std::min(folder.size(), folder.find('.', beside.size())));
    };
    std::map<bool, std::map<std::string, Json::Array>> by_name;
    const std::size_t end = end_of_layer(exported_, archive);
    for (std::size_t at = archive + 1; at < end; at = end_of_layer(exported_, at)) {
      const Json::Array layers = layers_from(exported_, at);
      const std::string folder = own_folder(layers, beside);
      if (folder.empty()) continue;
      Json::Array copy;
      Json::Array shape;
      for (const Json& layer : layers) {
        copy.push_back(relocated(layer, folder, path));
        shape.push_back(relocated(layer, folder, std::nullopt));
      }
      shape.front().set("index", 0);
      std::set<std::string> its_files;
      for (const Part& part : parts_of(copy)) its_files.insert(part.file);
      // An invk and a task have the same files, and differ only in the suffix of their folders.
      const std::string suffix = '.' + layers.back()["format"].string();
      if (its_files != files || (folder.ends_with(suffix) && !path.ends_with(suffix))) continue;
      by_name[after_number(folder) == after_number(path)].try_emplace(Json(shape).dump(),
                                                                      std::move(copy));
    }
    if (by_name.empty() || by_name.rbegin()->second.size() > 1) {
      throw Json::Error{fmt::format(
          "the folder {} cannot be a new member, as {}; give the member as one file", path,
          by_name.empty() ? "it is no copy of another member's folder in this archive"
                          : "it may be a copy of several members that are not stored alike")};
    }
    return std::move(by_name.rbegin()->second.begin()->second);
  }

  const Registry& registry_;
  FolderChanges& changes_;
  Json::Array exported_;
  std::vector<std::size_t> origins_;  ///< Where each layer of without_removed() is in `exported_`.
  std::map<std::string, std::string> new_files_;
};

/// Holds the rows of one archive against its members.
class MemberCheck {
 public:
  MemberCheck(Imported& imported, const std::string& folder, const Json& layers)
      : imported_(imported), folder_(folder), layers_(layers) {}

  /// `at` is the node's place among the layers. Returns that of the next one outside it.
  std::size_t run(Node& node, std::size_t at) {
    const bool lists =
        node.refusals.empty() && lists_members(*node.format) && check_numbers_are_given(node, at);
    const std::set<std::size_t> named = lists ? check_rows(node, at) : std::set<std::size_t>();
    std::set<std::optional<std::size_t>> dropped;
    std::size_t next = at + 1;
    for (Node& child : node.children) {
      const std::size_t first = std::exchange(next, run(child, next));
      if (!lists || named.contains(child.index.value_or(0))) continue;
      if (!report_unnamed(child, at, first, next)) dropped.insert(child.index);
    }
    std::erase_if(node.children, [&](const Node& child) { return dropped.contains(child.index); });
    imported_.members_changed = imported_.members_changed || !dropped.empty();
    return next;
  }

 private:
  /// Rows without numbers, as a ZIP's were in version 1, go by their places. Once a line has come
  /// or gone, nothing says which it was.
  bool check_numbers_are_given(const Node& node, std::size_t at) {
    const std::vector<MemberRow> rows = member_rows(node.content);
    const auto unnumbered = std::ranges::find_if(
        rows, [](const MemberRow& row) { return (*row.table)[row.row].is_null(row.column); });
    if (unnumbered == rows.end() ||
        (rows.size() == node.children.size() && layers_.array()[at].find(changed_key) == nullptr)) {
      return true;
    }
    const Schema& schema = unnumbered->table->schema();
    imported_.problems.push_back(imported_.locate(
        node, {schema.name, unnumbered->row, schema.columns[unnumbered->column].name,
               "expected the number of the member's folder, found none; each row needs one if "
               "members are added or removed"}));
    return false;
  }

  std::set<std::size_t> check_rows(const Node& node, std::size_t at) {
    std::set<std::size_t> named;
    for (const MemberRow& row : member_rows(node.content)) {
      const auto held = std::ranges::lower_bound(
          node.children, row.number, {}, [](const Node& child) { return child.index.value_or(0); });
      const bool is_held = held != node.children.end() && held->index.value_or(0) == row.number;
      const bool is_first = named.insert(row.number).second;
      if (is_held && is_first) continue;
      const Schema& schema = row.table->schema();
      const std::string message =
          is_held ? fmt::format(
                        "another row names member {} too; a new member needs a number "
                        "that is not in use",
                        row.number)
                  : fmt::format(
                        "there is no member {0}; remove the row, or give its bytes as the "
                        "file {1}/{2}{0}.bin",
                        row.number, folder_, members_folder(layers_.array()[at]));
      imported_.problems.push_back(
          imported_.locate(node, {schema.name, row.row, schema.columns[row.column].name, message}));
    }
    return named;
  }

  /// False if the member has no files, so that its row was all there was to remove.
  bool report_unnamed(const Node& member, std::size_t archive, std::size_t first, std::size_t end) {
    Json::Array layers;
    layers.reserve(end - first);
    for (std::size_t at = first; at < end; ++at) layers.push_back(layers_.array()[at]);
    const std::vector<Part> parts = parts_of(layers);
    if (parts.empty()) return false;
    const std::string beside = members_folder(layers_.array()[archive]);
    const std::string own = own_folder(layers, beside);
    const bool has_folder =
        member_number_in(own.substr(std::min(own.size(), beside.size()))).has_value();
    imported_.problems.push_back(
        {.entry = imported_.name + member.entry,
         .verdict = verdict::refused,
         .message = fmt::format("no row names member {}; to remove it, delete {} too",
                                member.index.value_or(0), has_folder ? "this folder" : "its files"),
         .rule = std::string(rows_rule),
         .file = folder_ + '/' + (has_folder ? own : parts.front().file)});
    return true;
  }

  Imported& imported_;
  const std::string& folder_;
  const Json& layers_;
};

}  // namespace

std::string member_folder_stem(std::size_t number, std::string_view name) {
  // Windows allows a whole path only 260 characters, and archives nest.
  constexpr std::size_t longest = 48;
  const std::string safe = portable_name(name, longest);
  return safe.empty() ? std::to_string(number) : fmt::format("{}.{}", number, safe);
}

std::optional<std::size_t> member_number_in(std::string_view file_name) {
  const std::string_view digits = file_name.substr(0, file_name.find('.'));
  const std::optional<std::uint64_t> number = parse_number(digits);
  return number && std::to_string(*number) == digits ? number : std::nullopt;
}

Imported read_edited_layers(const Registry& registry, Json& layers, const std::string& name,
                            const std::string& folder, const DecodeOptions& options,
                            const PartSource& source, FolderChanges& changes) {
  Imported imported;
  if (changes.missing.empty() && changes.numbered.empty()) {
    imported = read_layers(registry, layers, name, folder, options, source);
  } else {
    MemberEditor editor(registry, layers, changes);
    const auto read = [&] {
      imported = {};
      imported = read_layers(registry, layers, name, folder, options,
                             [&](const std::string& part) { return source(editor.file_of(part)); });
    };
    const Json::Array kept = editor.without_removed();
    layers = kept;
    read();
    // Only the rows can say which new files are members, and of which archive.
    if (!changes.numbered.empty() && imported.problems.empty()) {
      layers = editor.with_added(kept, imported.tree.root);
      if (editor.added) read();
    }
    imported.members_changed = !editor.updates.empty();
    append(imported.updates, std::move(editor.updates));
  }
  if (imported.problems.empty()) MemberCheck(imported, folder, layers).run(imported.tree.root, 0);
  return imported;
}

}  // namespace tor
