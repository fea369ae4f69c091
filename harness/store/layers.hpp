#pragma once

#include <set>

#include "codec/core/decode.hpp"
#include "harness/store/rows_text.hpp"

/// A tree as files: the "layers" list of a manifest, and the parts that it names.
namespace tor {

/// The rule for a manifest, or a file that it lists, that cannot be used.
inline constexpr Rule export_rule = "export.invalid";

struct LayerOptions {
  bool hash_parts = true;  ///< So that an edit can be noticed.
  bool csv = false;        ///< Write CSV in place of JSON Lines. The parts must be hashed.

  /// Put notes in their rows and the names of members in their folders, and say which row numbers
  /// are in use.
  bool for_editing = true;
  StageClock* clock = nullptr;
  std::vector<std::string>* folders = nullptr;  ///< If given, gets the folder of each layer.
};

/// Takes or gives one part. Paths are relative to the manifest's folder. Unless parts are hashed or
/// written as hex, a sink may keep the pieces for as long as the tree lasts.
using PartSink = std::function<void(const Node& owner, const std::string& path, Pieces pieces)>;
using PartSource = std::function<Pieces(const std::string& path)>;

/// The folder of a file's manifest: its name, with the suffix of its format if it is a loose entry.
std::string export_folder_name(const std::string& name, const Node& root);

/// Gives each table and each run of carried bytes to `sink`, and returns the list of layers.
/// A refused layer is listed without content.
Json write_layers(const Node& root, const LayerOptions& options, const PartSink& sink);

/// The same, a layer at a time: each goes to `take` once `sink` has had its parts.
using LayerSink = std::function<void(Json layer)>;
void write_layers(const Node& root, const LayerOptions& options, const PartSink& sink,
                  const LayerSink& take);

/// What the "entry" of a layer starts with, if it belongs to a member that was added to an export.
inline constexpr std::string_view new_entry_mark = "+";

/// A tree that was read back from its parts.
struct Imported {
  std::string name;
  Tree tree;
  const Registry* registry = nullptr;
  std::vector<Problem> problems;  ///< If there are any, the tree must not be used.
  std::vector<Problem> guards;
  std::vector<std::string> warnings;
  std::vector<std::string> updates;  ///< From Format::derive(), and of members added or removed.
  bool members_changed = false;      ///< Some archive has gained or lost one.

  std::set<std::string> named_files;  ///< Those that cells name, from the manifest's folder.

  /// By entry and layer: the entry that the manifest calls it, where that is another.
  std::map<std::pair<std::string, std::size_t>, std::string> renamed;
  const std::string& exported_entry(const Node& node) const;

  struct TableText {
    std::string file;
    RowLines lines;
    std::optional<Cell> next_number;  ///< See next_row_number().
  };
  std::map<std::tuple<std::string, std::size_t, std::string>, TableText> texts;

  /// Names the file and line that a RowError is about.
  Problem locate(const Node& node, const RowError& error) const;
};

/// Grows a tree from a flat list of layers. Throws Json::Error if they do not nest.
class LayerNesting {
 public:
  LayerNesting(Node& root, const Limits& limits) : root_(root), limits_(limits) {}

  /// The new node, which lasts until its next sibling is placed.
  Node& place(const Registry& registry, const Json& layer);

 private:
  Node& root_;
  const Limits& limits_;
  std::vector<Node*> open_;
  std::uint64_t count_ = 0;
};

/// The inverse of write_layers(). `folder` is where the parts are, for messages.
/// Throws Json::Error if the list itself is wrong, and whatever `source` throws.
Imported read_layers(const Registry& registry, const Json& layers, const std::string& name,
                     const std::string& folder, const DecodeOptions& options,
                     const PartSource& source);

/// The same, for layers that `list` gives to its argument one at a time.
Imported read_layers(const Registry& registry, const std::function<void(const LayerSink&)>& list,
                     const std::string& name, const std::string& folder,
                     const DecodeOptions& options, const PartSource& source);

struct Part {
  std::string file;
  std::string sha256;
  std::string entry;  ///< "#1"
  std::string table;  ///< The name of its schema; empty for carried bytes.
};

/// Every part that a list of layers names.
std::vector<Part> parts_of(const Json& layers);

/// The names of the tables among them.
std::set<std::string> tables_in(const std::vector<Part>& parts);

/// Whether a part still has the content that it was written with. Line ends do not count in text.
bool is_unedited(const Part& part, Pieces saved);

}  // namespace tor
