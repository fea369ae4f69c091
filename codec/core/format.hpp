#pragma once

#include "codec/core/node.hpp"
#include "codec/pages/page_table.hpp"

namespace tor {

class Decoder;
class Encoder;
class FindingLog;
class Registry;
class Spec;
struct Location;

/// What `recognise` may look at.
struct Candidate {
  static constexpr std::size_t prefix_limit = 1 << 20;
  static constexpr std::size_t suffix_limit = 65 << 10;

  std::string_view name;  ///< The path of the file or archive member that it is, or is inside.
  std::uint64_t size = 0;
  ByteSpan prefix;  ///< Its first bytes, up to `prefix_limit`.
  const Settings* settings = nullptr;
  const Registry* registry = nullptr;
  std::string_view only_format;  ///< If set, just this format and its containers are tried.
  const Format* parent = nullptr;
  const Candidate* outer = nullptr;  ///< The parent's candidate.
  std::optional<std::size_t> index;  ///< Its place in its parent, if that numbers its entries.
  std::optional<std::uint64_t> id;   ///< Its id in a pack.

  /// The lower-case hex "md5" or "sha256" of all its bytes; empty if the caller cannot hash.
  /// It costs a full read, so check the size first.
  std::function<std::string(std::string_view algorithm)> digest = [](std::string_view) {
    return std::string();
  };

  ByteSpan suffix;  ///< Its last bytes, up to `suffix_limit`; empty if the caller lacks them.

  bool is_member = false;  ///< It has a path of its own in an archive.

  /// Whether `name` is its own, and not that of a file around it.
  bool is_file() const { return parent == nullptr || is_member; }

  /// The value of a format option; empty if it was not given.
  std::string_view setting(std::string_view option) const;

  /// Its name within the file or archive member that `name` is: "", "#1", "#0#3".
  std::string entry() const;

  /// Whether it is one of the entries that a row of a Path table lists.
  bool is_at(const Location& location) const;
};

/// A match by name, or by another weak sign, counts only if no format knows the content.
enum class Match { no, by_name, by_content };

/// A command-line flag that a format reads.
struct FormatOption {
  std::string_view name;  ///< Without the dashes.
  std::string_view help;
  std::vector<std::string_view> choices;  ///< Empty for a switch.
  bool lenient = false;                   ///< It waives rules, so it is off when they are probed.
};

/// Something that parses but looks wrong.
struct Finding {
  std::string rule;
  bool breaks_game = false;
  std::string place;  ///< By id rather than by row number, so that it is the same after an edit.
  std::string message;
};

/// The harness's read-only view of the files around an entry's own. Paths are relative to the
/// folder of that file, have either slash, and match in any letter case.
class Neighbours {
 public:
  virtual ~Neighbours() = default;

  /// False if a file that is not found may yet exist, as when there is no folder to look in.
  virtual bool visible() const { return false; }

  /// Nothing if there is no such file.
  virtual std::optional<std::uint64_t> size_of(std::string_view /*path*/) const { return {}; }

  /// During a build: the new size of a file that an edit has changed.
  virtual std::optional<std::uint64_t> edited_size(std::string_view /*path*/) const { return {}; }
};

/// Numbers that the entries of a game declare, such as its scenes, each with a value.
using GameFacts = std::map<Cell, Cell>;

/// A question about all the entries of one format in a game.
struct GameQuestion {
  std::string_view format;
  std::string_view path;  ///< The one file to read. Empty for each one that a page lists.
  void (*note)(const Node& entry, GameFacts& facts) = nullptr;
  bool only_excuses = false;  ///< What it finds can take findings away, and never adds one.
};

/// The harness's view of the other files of the game that an entry belongs to.
class Game {
 public:
  virtual ~Game() = default;

  /// Null if no such entry has rows. Each is answered once, and is known by its address.
  virtual const GameFacts* facts(const GameQuestion& question) const = 0;
};

/// An entry and what lies around it.
struct Surroundings {
  const Node& node;
  /// The innermost layer of each entry of the container that holds it, itself included.
  const std::vector<const Node*>& siblings;
  const Neighbours& files;
  FindingLog* log = nullptr;   ///< During a lint of the whole file.
  const Game* game = nullptr;  ///< The same, if other files are at hand.
};

/// What a merge must know of one table. By default, anything may refer to its rows by number.
struct MergeRules {
  bool by_key = false;   ///< Its units are found by Schema::key alone.
  bool packing = false;  ///< It only says how a container's entries were stored.

  /// Runs of columns that mean something only together, and so count as one cell.
  std::vector<std::vector<std::size_t>> tied;

  /// Columns of bytes in which each element of this size counts as a cell.
  std::map<std::size_t, std::size_t> element_sizes;

  /// The columns that say nothing of where other rows lie, so that an edit to one still holds
  /// after rows are added, removed or moved.
  std::vector<std::size_t> placeless;
};

/// What is known of a format before its page is read.
struct FormatInfo {
  std::string_view name;  ///< Also the name of its page.

  /// Its refusals, as its page lists them. The first is for bytes that are not of this format.
  std::vector<Rule> rules;
  Rule truncated;  ///< The one for a read past the end.

  /// Empty for a leaf. For a container, "*" or the one format that it can hold.
  std::string_view holds;
  std::vector<std::string_view> other_pages;  ///< Pages besides its own whose tables it reads.
  std::vector<TableKind> tables;              ///< The kinds of table that it adds to the pages.
  std::vector<FormatOption> options;

  /// If it implements after_build(): the outermost formats of the files whose sizes it lists.
  std::vector<std::string_view> lists_sizes_of;

  /// Throws PageError if a table is wrong. The format may point into the Spec.
  std::unique_ptr<Format> (*load)(const Spec&) = nullptr;

  /// For a format that lives in packs: they add 1 or more zeros, up to a multiple of this. A loose
  /// entry is stock with that padding or without it.
  std::size_t padded_to = 0;

  /// For a container: it is such a pack.
  bool pads_entries = false;

  /// For a container: it is one more form of its only entry, so its hash identifies that entry.
  bool images_entry = false;

  /// Other data can start as it does. An entry of a pack that it refuses is then carried instead.
  bool weak_magic = false;

  /// Findings of its lint that are warnings in any file, but that stop a build which causes them.
  std::vector<Rule> guards;
};

/// A codec for one format, with its tables loaded. Immutable, so threads can share it.
/// Whatever decode() accepts, encode() rebuilds exactly.
class Format {
 public:
  explicit Format(const FormatInfo& info) : info_(info) {}
  virtual ~Format() = default;
  Format(const Format&) = delete;
  Format& operator=(const Format&) = delete;

  const FormatInfo& info() const { return info_; }
  std::string_view name() const { return info_.name; }
  bool is_container() const { return !info_.holds.empty(); }

  /// How many zeros a pack puts after an entry of this length; 0 if the format lives in none.
  std::size_t pack_padding(std::uint64_t length) const {
    return info_.padded_to == 0 ? 0 : info_.padded_to - length % info_.padded_to;
  }
  bool is_pack_padding(ByteSpan after, std::uint64_t length) const {
    return !after.empty() && after.size() == pack_padding(length) && all_zero(after);
  }

  /// Whether it is compiled only when it is first used. Until then info() lacks its rules, and
  /// whatever needs them or the schemas can throw PageError.
  virtual bool is_deferred() const { return false; }

  /// The same as info(), with the rules.
  virtual const FormatInfo& compiled_info() const { return info_; }

  /// Every kind of row that it can produce.
  virtual const std::list<Schema>& schemas() const { return schemas_; }

  virtual Match recognise(const Candidate& candidate) const = 0;

  /// Returns the length consumed; the parent owns what follows. Throws Refusal.
  virtual std::size_t decode(Decoder& in) const = 0;

  /// Throws RowError if the rows cannot be written. Each cell is known to fit its column.
  virtual void encode(Encoder& out) const = 0;

  /// A copy of an accepted entry, damaged so that exactly `rule` refuses it; nothing if the entry
  /// has no place to try that. The node has its ranges.
  virtual std::optional<Bytes> probe(Rule /*rule*/, const Node& /*node*/) const { return {}; }

  /// Tries a damaged copy, and says whether the rule refused it. If the damage is not `certain`,
  /// the copy may well be another sound entry.
  using Attempt = std::function<bool(const Bytes& damaged, bool certain)>;

  /// For a format that cannot tell in advance which damage breaks just `rule`: offers copies until
  /// one does. Returns false if it is not such a format, so that probe() is used.
  virtual bool search_probes(Rule /*rule*/, const Node& /*node*/,
                             const Attempt& /*attempt*/) const {
    return false;
  }

  /// The tables from outside pages that apply only to some entries. A run warns of each that
  /// applied to none. Decoder::report_fit() and explain_miss() say why.
  virtual std::vector<const PageTable*> optional_tables() const { return {}; }

  /// Says why it did not get a candidate that went to `taker`, which is null if none took it.
  virtual void explain_miss(const Candidate& /*candidate*/, const Format* /*taker*/,
                            Fits& /*fits*/) const {}

  virtual std::vector<Finding> lint(const Surroundings& /*around*/) const { return {}; }

  /// The entry as people think of it, a line at a time. Empty if its rows say it best.
  /// The node may be refused, and then holds what was read before the fault.
  virtual std::vector<std::string> view(const Surroundings& /*around*/) const { return {}; }

  /// Where there is no view: lines to show after the rows.
  virtual std::vector<std::string> comments(const Node& /*node*/) const { return {}; }

  virtual MergeRules merge_rules(const Schema& /*schema*/) const { return {}; }

  /// Whether its rows may hold offsets into its carried bytes.
  virtual bool points_into_carried(const Content& /*content*/) const { return false; }

  /// Whether an entry had this finding before it was edited.
  using HadFinding = std::function<bool(Rule rule, std::string_view place)>;

  /// Brings up to date the cells that follow from others, such as the hash of a string, where an
  /// edit has left them wrong. Returns a line for each change.
  virtual std::vector<std::string> derive(Content& /*content*/, const HadFinding& /*had*/) const {
    return {};
  }

  /// Brings rows up to date with the other files of a build. Returns a line for each change.
  virtual std::vector<std::string> after_build(Content& /*content*/,
                                               const Neighbours& /*files*/) const {
    return {};
  }

  /// Whether a note only marks a stock form, whose bytes encode() derives.
  virtual bool is_stock(std::string_view /*note*/, const Kept& /*kept*/) const { return false; }

 protected:
  const Schema& add_schema(Schema schema) { return schemas_.emplace_back(std::move(schema)); }

 private:
  const FormatInfo& info_;
  std::list<Schema> schemas_;
};

/// For FormatInfo::load.
template <class Concrete>
std::unique_ptr<Format> load_format(const Spec& spec) {
  return std::make_unique<Concrete>(spec);
}

/// The stand-in for unknown content, which carries its whole span.
const Format& raw_format();

}  // namespace tor
