#pragma once

#include "codec/core/decode.hpp"
#include "harness/corpus/exclusions.hpp"
#include "harness/corpus/page_use.hpp"
#include "harness/support/files.hpp"
#include "harness/support/guard.hpp"
#include "harness/support/parallel.hpp"

namespace tor {

inline constexpr Guard unclear_byte_order{"pages.byte_order",
                                          "a page that may mean its numbers to be big-endian",
                                          "reads them as little-endian"};

/// What every job works with: the loaded pages and the flags that all commands share.
struct Workspace {
  std::shared_ptr<const Registry> registry;
  DecodeOptions decoding;
  std::optional<fs::path> root;
  Workers workers;
  bool verbose = false;
  bool strict = false;
  Allowed allowed;
  std::vector<std::string> docs_warnings;   ///< Of the folder, as the pages have their own.
  std::set<std::string> partly_read_pages;  ///< Those of Spec, and those in a misnamed file.
  std::shared_ptr<const Exclusions> exclusions = std::make_shared<Exclusions>();
  std::shared_ptr<PageUse> page_use = std::make_shared<PageUse>();
  PageUse::Formats named_formats;  ///< Those that the command line names.

  /// With the pages of `docs`/formats, if given, over the built-in ones.
  static Workspace open(const std::optional<fs::path>& docs = {});

  StageClock* clock() const { return decoding.clock; }

  /// Which tables came from outside pages.
  std::vector<std::string> tables_taken(const std::set<std::string>& except_pages = {}) const;

  /// Once a job is done: that, and which pages lack evidence, for the pages that it used. With
  /// `verbose` it covers every page, and says why the others did not apply.
  std::vector<std::string> notes_of_pages() const;

  /// See PageUse::warnings().
  std::vector<std::string> unused_page_warnings() const {
    return page_use->warnings(*registry, decoding.only_format, named_formats);
  }

  /// Those that stop any command before it starts.
  std::vector<Problem> guards_of_pages() const;

  /// Adds what there is to say of the pages and the shared flags, once a job is done. Each guard
  /// becomes a problem, or a warning if it is lifted. With --strict, each warning then becomes a
  /// problem too, except that of a guard which --allow names.
  void conclude(Outcome& outcome) const;

  /// Whether the outcome will still be ok once it is concluded.
  bool passes(const Outcome& outcome) const;
};

/// The options that change what a decoder gives, as exports, goldens and reports record them.
Json options_json(const DecodeOptions& options);

/// `given`, with the recorded value of each option that it leaves unset.
DecodeOptions with_recorded_options(DecodeOptions given, const Json& recorded);

/// Throws Failure if --as names another format than `recorded`, which is the one that `record`,
/// such as "the export", has for the file `name`.
void require_read_as(const DecodeOptions& given, std::string_view recorded, std::string_view record,
                     std::string_view name);

/// For files that a command reads beside those that it was given.
DecodeOptions without_as(DecodeOptions options);

}  // namespace tor
