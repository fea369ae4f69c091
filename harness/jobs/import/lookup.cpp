#include <algorithm>

#include "codec/base/text.hpp"
#include "harness/jobs/import/description.hpp"

namespace tor::ksy {
namespace {

const Type* declared_in(const Type& outer, std::string_view name) {
  for (const Type& type : outer.description->types) {
    if (type.outer == &outer && type.name == name) return &type;
  }
  return nullptr;
}

/// `u4`, `s2be`, `f8`, `b12le` and their like.
bool read_number_name(std::string_view name, TypeUse& use) {
  std::optional<bool> is_big;
  if (name.ends_with("le") || name.ends_with("be")) {
    is_big = name.ends_with("be");
    name.remove_suffix(2);
  }
  const std::uint64_t width = name.empty() ? 0 : parse_number(name.substr(1)).value_or(0);
  const char family = width == 0 ? ' ' : name[0];
  const bool is_wide = width == 4 || width == 8;
  if (family == 'b' && width <= 64) {
    use.kind = TypeUse::Kind::bits;
  } else if ((family == 'u' || family == 's') && (width <= 2 || is_wide)) {
    use.kind = TypeUse::Kind::integer;
  } else if (family == 'f' && is_wide) {
    use.kind = TypeUse::Kind::real;
  } else {
    return false;
  }
  use.bits = family == 'b' ? width : 8 * width;
  use.is_signed = family == 's';
  use.is_big = is_big;
  return true;
}

/// A variable-length integer has both readings in Kaitai, and a page must choose one.
bool is_read_as_signed(const Field& field) {
  const auto asks = [&](const Syntax& part) {
    if (part.kind != Syntax::Kind::member || part.word != "value_signed") return false;
    return part.parts[0].has([&](const Syntax& inner) { return inner.word == field.id; });
  };
  for (const Type& type : field.owner->description->types) {
    for (const Field& other : type.fields) {
      if (std::ranges::any_of(other.expressions(), [&](auto* one) { return one->has(asks); }))
        return true;
    }
  }
  return false;
}

void look_up_field(Field& field, Description& description) {
  if (field.enum_name) {
    field.names = find_enum(*field.owner, field.enum_name->word);
    if (!field.names) field.enum_name->place.fail("there is no enum \"{}\"", field.enum_name->word);
  }
  for (TypeUse& use : field.types) {
    const std::string& name = use.call.word;
    if (field.role == Field::Role::parameter) {
      if (name == "bool") use.kind = TypeUse::Kind::integer;
      if (name == "struct" || name == "any" || name == "io") use.kind = TypeUse::Kind::opaque;
      if (use.kind != TypeUse::Kind::bytes || name == "bytes") continue;
    }
    look_up(use, *field.owner);
    if (use.kind == TypeUse::Kind::varint) use.is_signed = is_read_as_signed(field);
    if (field.role == Field::Role::parameter) continue;
    for (Type& type : description.types) {
      if (&type == use.record) type.users.push_back(&field);
    }
  }
}

}  // namespace

const Type* find_type(const Type& scope, std::string_view name) {
  const std::vector<std::string_view> steps = split(name, ':');
  const auto follow = [&](const Type* type) {
    for (std::size_t at = 1; type != nullptr && at < steps.size(); ++at)
      type = declared_in(*type, steps[at]);
    return type;
  };
  for (const Type* around = &scope; around != nullptr; around = around->outer) {
    if (const Type* found = follow(declared_in(*around, steps[0]))) return found;
    if (around->name == steps[0] && follow(around) != nullptr) return follow(around);
  }
  // Kaitai also finds the imports of imports.
  std::vector<const Description*> seen{scope.description};
  for (std::size_t at = 0; at < seen.size(); ++at) {
    if (seen[at]->root().name == steps[0]) return follow(&seen[at]->root());
    for (const Description* more : seen[at]->imports) {
      if (std::ranges::count(seen, more) == 0) seen.push_back(more);
    }
  }
  return nullptr;
}

const Enum* find_enum(const Type& scope, std::string_view name) {
  const std::size_t colons = name.rfind("::");
  const bool is_path = colons != name.npos;
  for (const Type* owner = is_path ? find_type(scope, name.substr(0, colons)) : &scope;
       owner != nullptr; owner = is_path ? nullptr : owner->outer) {
    for (const Enum& names : owner->description->enums) {
      if (names.owner == owner && names.name == name.substr(is_path ? colons + 2 : 0))
        return &names;
    }
  }
  return nullptr;
}

void look_up(TypeUse& use, const Type& scope) {
  const std::string& name = use.call.word;
  if (name.empty() || read_number_name(name, use)) return;
  const Type* const type = find_type(scope, name);
  if (name == "str" || name == "strz") {
    use.kind = TypeUse::Kind::text;
  } else if (type == nullptr) {
    if (!scope.description->allows_opaque) use.call.place.fail("there is no type \"{}\"", name);
    use.kind = TypeUse::Kind::opaque;
  } else if (type->outer == nullptr && type->description->is_varint()) {
    use.kind = TypeUse::Kind::varint;
    use.is_big = type->name.ends_with("be");
  } else {
    use.kind = TypeUse::Kind::record;
    use.record = type;
  }
}

void look_up_names(Description& description) {
  for (Type& type : description.types) {
    for (Field& field : type.fields) look_up_field(field, description);
  }
}

}  // namespace tor::ksy
