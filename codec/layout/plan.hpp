#pragma once

#include <array>
#include <deque>

#include "codec/layout/constants.hpp"
#include "codec/layout/expression.hpp"
#include "codec/layout/type_syntax.hpp"
#include "codec/pages/spec.hpp"

/// A page, compiled once into what its reader and its writer both follow. A record is compiled anew
/// for each place that uses it, so that every name in it stands for one variable.
namespace tor::layout {

inline constexpr std::size_t none = SIZE_MAX;

/// How deep records may lie inside each other. Both walks call themselves, so the stack bounds it.
inline constexpr std::size_t deepest_record = 64;

/// Of one table. SQLite allows 2000, and adds some.
inline constexpr std::size_t most_columns = 1900;

struct Field;
struct Scope;

/// Something that an expression needs to know. Its place in Plan::variables is its slot in a walk.
struct Variable {
  Field* field = nullptr;  ///< Null for the size of the whole entry.
  Aspect aspect = Aspect::value;
  std::vector<const Field*> covered;  ///< By a checksum.
};

/// An expression of a field. The ids of its operands are slots.
struct Formula {
  std::string text;  ///< Empty if the field has none.
  Expression expression;

  /// For each operand that comes later: the depth of the record at whose end it is known.
  std::vector<std::size_t> known_at_depth;

  /// If it is a count, size or offset of the form `factor × operand + b`, and that operand is
  /// derived: the operand's place.
  std::size_t solves = none;
  Int factor = 0;
  const Field* derived = nullptr;  ///< That operand.

  explicit operator bool() const { return !text.empty(); }
  std::size_t slot(std::size_t operand) const { return expression.operands()[operand].id; }
  /// Whether, as an offset, it is kept as a u64 and not as an i64.
  bool is_wide() const;
  std::size_t operand_count() const { return expression.operands().size(); }
};

enum class Kind {
  nothing,
  number,
  bytes,    ///< Raw bytes or text, in one cell.
  group,    ///< A record whose columns are those of its parent's row.
  row,      ///< A record with a row of its own: an item or a case.
  array,    ///< Of rows. An item that is not a record gets one made for it.
  numbers,  ///< An array of numbers that is a column of another array.
  variant,
  pad,
  entry,
};

/// The values that choose each case of a variant.
struct Cases {
  struct Span {
    Int last = 0;
    const Field* field = nullptr;
  };

  const PageTable* table = nullptr;
  std::vector<Field*> fields;  ///< One for each row of the table.
  std::map<Int, Span> by_number;
  std::map<std::string, const Field*, std::less<>> by_text;
  const Field* other = nullptr;
  bool of_text = false;

  /// Null if there is none.
  const Field* find(const Value& value) const;
};

/// A run of plain numbers that is one whole row, as shifts and masks. Its cells are its key if rows
/// hang from it, then its parent's, then the numbers in their order.
struct FlatRow {
  struct Number {
    std::uint64_t mask = 0;
    std::uint64_t sign = 0;
    std::uint64_t shared = 0;  ///< All ones if it lies in the same word as the number before.
    std::uint32_t offset = 0;
    std::uint8_t shift = 0;  ///< In the 8 bytes from `offset`, read in its byte order.
    bool big_endian = false;

    Cell cell(std::uint64_t bits) const { return static_cast<Cell>((bits ^ sign) - sign); }
    bool operator==(const Number&) const = default;
  };

  /// A number of a short row, which is a few whole little-endian ones.
  struct Whole {
    std::uint8_t offset = 0;
    std::uint8_t cell = 0;
  };

  static constexpr std::size_t most_short_numbers = 4;

  bool usable = false;
  bool is_short = false;
  std::uint32_t size = 0;
  std::size_t table = none;  ///< Nothing for an empty case.
  std::size_t width = 0;     ///< In cells.
  std::vector<Number> numbers;

  /// The last is repeated, because a loop whose length changes with each case is mispredicted.
  std::array<Whole, most_short_numbers> short_numbers;

  std::size_t first_number() const { return width - numbers.size(); }
};

/// Items that are plain numbers, perhaps ending in a variant of plain numbers, or in an array of
/// such items with a terminator. Most bytes of most formats are such, so they get loops of their
/// own.
struct FlatItem {
  struct Case {
    std::uint32_t size = 0;  ///< Of the whole item. Zero if it is left to the walk.
    std::uint16_t tail = 0;
  };

  FlatRow head;
  std::size_t selector_column = none;
  std::size_t socket = none;    ///< Of the variant.
  std::vector<Case> cases;      ///< By the selector's value. The last stands for all higher ones.
  std::vector<FlatRow> tails;   ///< One for each table, which many cases may share.
  const Field* list = nullptr;  ///< The array that it ends in.
  std::size_t longest = 0;      ///< Of an item, with room to read or write 8 bytes at its last.
};

/// One row of a record, or a case, an item or a group of bits that a row calls for.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there are few, and this order reads.
struct Field {
  const PageTable* table = nullptr;
  const PageRow* row = nullptr;
  std::string name;
  std::string rule;
  Kind kind = Kind::nothing;

  Scope* scope = nullptr;  ///< The record whose names it sees first.
  Field* outer = nullptr;  ///< The variant, array or record field that holds it.
  std::size_t order = 0;   ///< Fields are numbered as they are read,
  std::size_t end = 0;     ///< and those inside it run up to here.

  Formula condition;
  Formula at;
  Formula size;
  Formula count;  ///< Of items, of bytes, or of the bytes that a stream inflates to.
  Formula selector;
  Formula until;  ///< Of an item: whether it is the last.
  Formula value;
  std::string terminator;
  std::optional<std::size_t> length;         ///< Of raw[N] and char[N].
  bool fills = false;                        ///< It takes the rest of the enclosing size.
  std::optional<std::size_t> stated_offset;  ///< If only a walk can check it.

  std::optional<std::size_t> fixed_size;  ///< Of its content, where that is present.
  std::size_t least_size = 0;

  NumberType number;
  std::shared_ptr<const Names> names;
  const PageTable* names_table = nullptr;
  std::optional<Int> constant;
  std::vector<Int> allowed_numbers;
  std::vector<std::string> allowed_bytes;  ///< One is a constant, and several are data.
  bool usually = false;
  bool is_text = false;
  bool drops_nuls = false;
  std::size_t alignment = 0;
  std::optional<Compression> via;

  Scope* record = nullptr;
  bool recurs = false;  ///< Its record is one of those around it.
  Field* item = nullptr;
  std::optional<FlatItem> flat;
  Cases cases;
  Field* host = nullptr;          ///< The array that an array of numbers is a column of.
  std::vector<Field*> guests;     ///< Those columns.
  bool count_can_differ = false;  ///< From that of its host.
  bool bounded_by_next = false;   ///< A placed entry of no stated size.

  // How it is written.
  bool stored = false;              ///< A number or bytes that a cell holds.
  bool pinned = false;              ///< It stays data, though it could be derived.
  std::vector<const Field*> users;  ///< Those whose count, size or offset it gives.
  const Field* measured = nullptr;  ///< A user that the rows show before it is written.
  bool may_go_unused = false;       ///< Then a note keeps its value.
  Int unused_value = 0;             ///< Unless it is this.
  bool presence_from_rows = false;  ///< Its condition can only be checked afterwards.
  bool plain = false;               ///< A stored number with no more to it.
  bool bare = false;                ///< Only its type says where it ends, and nothing asks.

  std::size_t value_slot = none;
  std::size_t count_slot = none;
  std::size_t size_slot = none;
  std::size_t offset_slot = none;
  std::size_t items_slot = none;          ///< Where a walk keeps the items of a host or guest.
  std::vector<std::size_t> slots_within;  ///< Its own and those of the fields inside it.

  std::size_t column = none;
  std::size_t found_at_column = none;
  std::size_t presence_column = none;
  std::size_t witness_column = none;          ///< Null just when the field is absent.
  std::vector<std::size_t> columns_within;    ///< The data that it can put in its row.
  std::vector<std::size_t> idle_columns;      ///< Of a case: those that only other cases fill.
  std::vector<std::size_t> idle_row_columns;  ///< Of a row: those of other places of its record.
  std::size_t socket = none;
  std::string note;  ///< The name of its layout notes.

  bool is_derived_number() const {
    return (kind == Kind::number || kind == Kind::numbers) && !stored;
  }
  bool is_before(const Field& other) const { return end <= other.order; }
  bool holds(const Field& other) const { return order <= other.order && other.order < end; }

  /// Throws PageError.
  [[noreturn]] void fail(std::string_view cell, std::string_view message) const;
};

/// A record in one place.
struct Scope {
  const PageTable* table = nullptr;  ///< Null if it was made to hold an item, bits or numbers.
  Field* opener = nullptr;
  std::size_t depth = 0;  ///< 1 for the root, so that 0 can stand for the whole entry.
  std::vector<Field*> fields;
  bool transparent = false;  ///< Its fields are named as those of the record around it.
  bool is_word = false;      ///< They are the bits of one word.

  std::size_t rows = none;                  ///< The table of the row that it lies in.
  std::vector<const Field*> guests;         ///< Those that are matched with their hosts at its end.
  std::vector<const Field*> may_go_unused;  ///< Of a row's own record.
};

/// The rows of one heading.
struct TablePlan {
  /// One way for its rows to hang from a parent's.
  struct Attachment {
    std::size_t socket = none;
    std::size_t link_column = none;
    Cell field_number = 0;
  };

  Schema schema;
  std::size_t key_column = none;
  std::size_t field_column = none;  ///< Only if a parent has several fields of these rows.
  std::vector<Attachment> attachments;

  /// Null if no row of this table can hang there.
  const Attachment* attachment(std::size_t socket) const;
};

/// A field of a table's rows, from which other rows hang.
struct Socket {
  std::size_t parent = none;
  std::string name;
};

/// Bytes at a fixed offset by which a format is known.
struct Mark {
  const Field* field = nullptr;
  std::size_t offset = 0;
};

struct Plan {
  /// Throws PageError, for any page that could not be written back too.
  Plan(const Spec& spec, std::string page_name);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  std::string page;
  std::deque<Field> fields;
  std::deque<Scope> scopes;
  std::vector<Variable> variables;
  Field* root = nullptr;  ///< A row, whose table is the first.

  std::vector<TablePlan> tables;  ///< One with no columns is left out of the entry's content.
  std::vector<Socket> sockets;
  std::size_t gaps_table = none;  ///< Only if pieces are placed.
  bool holds_entries = false;
  bool has_lone_entry = false;  ///< Which shares the name of the entry around it.

  std::vector<const PageTable*> sources;  ///< The tables that it was compiled from.
  std::vector<Mark> marks;
  std::vector<std::string> rules;
  std::string truncated_rule;
  std::string overlap_rule;
};

// The steps of compiling, in their order.
void build_structure(const Spec& spec, Plan& plan);
void resolve_names(Plan& plan);
void choose_derived(Plan& plan);
void lay_out_tables(Plan& plan);
void flatten_items(Plan& plan);

/// Fills in the values of a variant's cases, once its selector has been read.
void read_cases(Field& variant);

/// The slot of an aspect of a field. It is made if there is none.
std::size_t slot_of(Plan& plan, Field& field, Aspect aspect);

/// Calls `visit` for each field directly inside this one, but not for those of a record that
/// recurs.
void for_each_inner(const Field& field, const std::function<void(Field&)>& visit);

/// The innermost field that holds both.
const Field& common_outer(const Field& a, const Field& b);

/// Whether `inner` is read exactly once whenever the content of `outer` is.
bool is_certain_in(const Field& inner, const Field& outer);

/// The field whose row holds this one's cells.
const Field& row_around(const Field& field);

inline constexpr std::string_view gaps_name = "gaps";
inline constexpr std::string_view unused_suffix = ".unused";
inline constexpr std::string_view present_suffix = ".present";

}  // namespace tor::layout
