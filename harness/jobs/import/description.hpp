#pragma once

#include <list>

#include "harness/jobs/import/syntax.hpp"
#include "harness/support/os/path.hpp"

/// What a .ksy file says, with the names of its types and enums looked up.
namespace tor::ksy {

struct Description;
struct Type;

struct Enum {
  struct Member {
    Int number = 0;
    bool in_hex = false;
    std::string name;
    std::string doc;
  };

  std::string name;
  const Type* owner = nullptr;
  Place place;
  std::vector<Member> members;
};

/// A `type`, or one case of a switch.
struct TypeUse {
  enum class Kind { bytes, text, integer, real, bits, varint, record, opaque };

  Syntax call;                  ///< Its name and arguments. No name means bytes.
  std::optional<Syntax> label;  ///< Of a case other than `_`.

  Kind kind = Kind::bytes;
  std::size_t bits = 0;  ///< Of a number of fixed width.
  bool is_signed = false;
  std::optional<bool> is_big;  ///< If its name says so.
  const Type* record = nullptr;

  bool is_whole_number() const {
    return kind == Kind::integer || kind == Kind::bits || kind == Kind::varint;
  }
};

struct Field {
  enum class Role { parameter, sequential, instance, value };
  enum class Repeat { no, count, until, to_end };

  std::optional<Syntax> selector, enum_name;
  std::optional<Syntax> value, condition, position, stream, size, process;
  std::optional<Syntax> repetition;         ///< The count, or the test that ends it.
  std::optional<Syntax> least, most, test;  ///< From `valid`.
  std::vector<Syntax> any_of;               ///< From `contents` and `valid`.

  std::string id;
  const Type* owner = nullptr;
  Place place;
  std::string doc;
  std::vector<TypeUse> types;  ///< One, unless it has a selector.
  const Enum* names = nullptr;
  std::string encoding;

  Repeat repeat = Repeat::no;
  Role role = Role::sequential;
  bool takes_rest = false;
  bool has_parent = true;
  bool skips_parent = false;  ///< `parent: _parent`
  bool must_be_named = false;

  std::optional<std::uint8_t> terminator, pad;
  bool includes_terminator = false;
  bool consumes_terminator = true;
  bool needs_terminator = true;

  /// Whether Kaitai cuts its bytes out first, which gives a record a stream of its own.
  bool is_delimited() const { return size || takes_rest || terminator; }
  std::vector<const Syntax*> expressions() const;
};

struct Type {
  struct OrderCase {
    std::optional<Syntax> label;
    bool is_big = false;
  };

  std::string name;
  const Type* outer = nullptr;  ///< The one that declares it.
  const Description* description = nullptr;
  Place place;
  std::string doc;
  std::vector<std::string> references;
  std::list<Field> fields;  ///< Parameters, then `seq`, then instances.

  /// These three are its own, or else those of the types that declare it.
  std::optional<bool> is_big;
  bool has_big_bits = true;
  std::string encoding;

  bool has_chosen_order = false;  ///< A switch gives the byte order, here or further out.
  std::optional<Syntax> order_selector;
  std::vector<OrderCase> order_cases;

  std::vector<const Field*> users;  ///< Those of its own description.

  const Field* find(std::string_view id) const;
};

struct Description {
  std::string file_name;
  std::string title;
  std::string licence;
  std::vector<std::string> facts;  ///< Such as "Application: Doom".
  bool allows_opaque = false;
  std::list<Type> types;  ///< The root is the first.
  std::list<Enum> enums;
  std::vector<const Description*> imports;

  const Type& root() const { return types.front(); }

  /// Whether it is one of Kaitai's common variable-length integers.
  bool is_varint() const;
};

/// The description at `path`, and then all that it imports. Throws Error or Failure.
std::list<Description> read_descriptions(const fs::path& path,
                                         const std::vector<fs::path>& import_folders);

/// What `name`, such as `chunk` or `riff::chunk`, means inside `scope`. Null if nothing.
const Type* find_type(const Type& scope, std::string_view name);
const Enum* find_enum(const Type& scope, std::string_view name);

/// Fills in what `use.call` names. Throws Error.
void look_up(TypeUse& use, const Type& scope);

/// Does that for every field, and finds their enums and the users of each type.
void look_up_names(Description& description);

}  // namespace tor::ksy
