#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

/// The one rule for when two names are the same. Names have forward slashes.
namespace tor {

/// Equal for names that differ only in letter case or Unicode form. In a name that is not UTF-8,
/// only ASCII letters have a case.
std::string name_key(std::string_view name);

/// A path that was found inside a file, with forward slashes and without "." or an inner "..".
std::string plain_path(std::string_view path);

/// The last `longest` bytes of a name, as part of a file's name on any system. Each run of what is
/// not a letter, a digit or one of "+-._" becomes "_". It neither starts nor ends with "_" or ".".
std::string portable_name(std::string_view name, std::size_t longest);

/// Empty, or with a final slash.
std::string_view folder_of(std::string_view name);

/// For each of `these`, the place of the same name in `those`. Equal spellings are paired first,
/// and nothing is paired twice.
std::vector<std::optional<std::size_t>> pair_names(const std::vector<std::string>& these,
                                                   const std::vector<std::string>& those);

/// For each name, the place of the first before it that is the same name.
std::vector<std::optional<std::size_t>> earlier_twins(const std::vector<std::string>& names);

/// The folder that stands for the game's, which a mod or an install may hold below its top, as
/// "Data/": the shortest that leaves a path which `is_in_game` knows. Empty if there is none.
std::string game_prefix(const std::vector<std::string>& names,
                        const std::function<bool(std::string_view)>& is_in_game);

/// `name` from that folder. Nothing if it lies outside.
std::optional<std::string> name_below(std::string_view prefix, std::string_view name);

}  // namespace tor
