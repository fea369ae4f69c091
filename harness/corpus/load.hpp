#pragma once

#include "harness/corpus/corpus.hpp"

namespace tor {

/// A source, hashed and, if its format is known, decoded.
struct Loaded {
  std::string sha256;
  std::uint64_t size = 0;
  SharedBytes bytes;         ///< Empty for a plain file that has no tree.
  std::optional<Tree> tree;  ///< Nothing for a file of no known format, which is only streamed.
  std::optional<Problem> problem;  ///< It could not be read, or is past the limit on file size.
  std::string hint;     ///< With no tree: which format it looks like, if an option would read it.
  std::string read_as;  ///< The format that --as, or its export, gave for the whole file.
};

/// Whether --as is for the entry of FILE#N and not for the file, as its format holds no entries.
bool is_as_about_entry(const Workspace& workspace, const Source& source);

/// An entry is loaded as a file of its own, whose entries count from it.
Loaded load(const Workspace& workspace, const Source& source, const DecodeOptions& options);

inline Loaded load(const Workspace& workspace, const Source& source) {
  return load(workspace, source, workspace.decoding);
}

/// The outermost layer of an entry of the file `name`, or the refused layer that hides it.
/// Throws Failure if the file has no such entry.
const Node& entry_or_obstacle(const Node& root, const std::string& name, std::string_view entry);

/// The members of an archive as sources, named by their paths in it. None for any other file.
std::vector<Source> members_of(const Workspace& workspace, const Source& source);

/// Streams a file through a hash. Throws Failure.
std::string digest_file(const fs::path& path, std::string_view algorithm = "sha256");

/// The refusals of every entry at or below a layer, each with the bytes around its offset and the
/// way there for `tor show`.
std::vector<Problem> refusals_in(const Node& top, const Source& source);

inline std::vector<Problem> refusals_in(const Tree& tree, const Source& source) {
  return refusals_in(tree.root, source);
}

/// The same for bytes that are no file yet.
inline std::vector<Problem> refusals_in(const Tree& tree, const std::string& name) {
  return refusals_in(tree.root, Source{.name = name});
}

/// The format options that a file made unnecessary, as by having a published hash. An edited copy
/// of that file needs them.
Settings options_settled_in(const Node& root);

}  // namespace tor
