#pragma once

#include <set>

#include "codec/layout/plan.hpp"

namespace tor::layout {

/// The first step of compiling: from the page's rows to a tree of fields. structure.cpp walks the
/// rows of records, and structure_types.cpp builds what one row's Type and Size say.
class StructureBuilder {
 public:
  StructureBuilder(const Spec& spec, Plan& plan) : spec_(spec), plan_(plan) {}

  void run();

 private:
  using TypeBase = TypeSyntax::Base;

  static std::string cell_of(const Field& field, std::string_view column);
  /// Whether an expression in `text` could name `name`.
  static bool mentions(std::string_view text, std::string_view name);
  /// A size or count that the page gives as a number.
  static std::optional<std::size_t> stated(const Field& field, std::string_view column,
                                           std::string_view text);
  /// What a field adds to the offset of the next.
  static std::optional<std::size_t> step_of(const Field& field);
  static std::size_t least_step_of(const Field& field);

  /// A field that comes from the same row as `outer`.
  Field& add_field(Field& outer, Scope* scope);
  Scope& add_scope(Field& opener, const PageTable* table);
  void read_rule(Field& field) const;
  const std::vector<std::string>& headings_seen_from(const std::string& page);

  /// Null if that heading has no table of this kind.
  const PageTable* find_table(const Field& field, std::string_view heading, std::string_view kind);
  TypeSyntax type_of(const Field& field);
  void open_record(Field& field, const PageTable& table, Kind kind);
  Field& add_row(Scope& scope, Field& outer, const PageRow& row, std::set<std::string>& names);

  /// Checks a row's offset against those above, and adds it to its record.
  static void append(Field& record, Field& field);
  static std::optional<std::size_t> bounded(const Field& field, Int size);
  static void read_offset(Field& field);

  /// Whether a cell of a placed row names an array of numbers of its own record.
  static const Field* array_named_in(const Field& field, std::string_view text);
  void build_row(Field& field, TypeSyntax type);

  /// An array whose items each lie at an offset of their own. Its Size is that of an item.
  void build_scattered(Field& field, TypeSyntax type, const Field& offsets,
                       const std::string& size);

  /// Gathers the rows that share a word. `first` becomes their group.
  void build_word(Field& first, const TypeSyntax& first_type,
                  std::vector<PageRow>::const_iterator& next, std::set<std::string>& names);

  /// With `own_row`, a record gets a row of its own.
  void build_type(Field& field, TypeSyntax type, bool own_row);
  void set_number(Field& field, const TypeSyntax& type);
  std::shared_ptr<const Names> read_names(const PageTable& table) const;
  void build_heading(Field& field, const TypeSyntax& type, bool own_row);

  /// The bytes of `until FF FF`. Nothing if it is a test of the item.
  static std::optional<std::string> terminator_of(const Field& field, const TypeSyntax& type);
  static void build_bytes(Field& field, const TypeSyntax& type);

  /// Whether an array of so many numbers is wanted whole, and not as a column for each.
  bool is_used_as_array(const Field& field) const;
  void build_counted(Field& field, TypeSyntax type, bool is_case);
  static bool places_pieces(const Field& field);

  /// `u16[4]`, as the fields name_0 to name_3.
  void build_columns(Field& field, const TypeSyntax& type, std::size_t count);
  void build_array(Field& field, TypeSyntax item_type, const std::string& item_size);
  static void apply_size(Field& field, const std::string& cell);

  const Spec& spec_;
  Plan& plan_;
  std::map<std::string, std::vector<std::string>> headings_;
  std::map<const PageTable*, std::shared_ptr<const Names>> names_;
};

}  // namespace tor::layout
