#pragma once

#include "harness/corpus/corpus.hpp"

namespace tor {

/// The SHA-256 of each source of a golden set, by name.
using Lock = std::map<std::string, std::string>;

inline constexpr std::string_view lock_name = "sources.sha256";

/// In the format of sha256sum.
std::string lock_text(const Lock& lock);

/// Takes what sha256sum writes, however an editor saved it. Throws Failure, naming `file` and the
/// line.
Lock parse_lock(Bytes text, const std::string& file);

/// Throws Failure if it is absent or malformed.
Lock read_lock(const fs::path& golden_folder);

/// The names in the lock that start with `prefix`, without it.
std::vector<std::string> locked_names(const Lock& lock, std::string_view prefix = {});

/// What goes before a source's name to give its name in the lock: "Data/" if the set was accepted
/// from the folder above this corpus's root. Empty if the roots agree, or nothing matches.
std::string lock_prefix(const Corpus& corpus, const Lock& lock);

}  // namespace tor
