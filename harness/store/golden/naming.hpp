#pragma once

#include <map>
#include <string>
#include <vector>

#include "codec/core/node.hpp"
#include "harness/support/json.hpp"

namespace tor {

struct FieldNaming {
  std::string name;
  std::map<Cell, std::string> values;
};

struct TableNaming {
  std::string name;
  std::vector<FieldNaming> fields;
};

/// What the tables of one entry, their fields and their numbers are called. Rows hold only numbers,
/// so this is the rest of their meaning. What is computed is left out.
using Naming = std::vector<TableNaming>;

std::vector<const Schema*> schemas_of(const Content& content);
Naming naming_of(const std::vector<const Schema*>& schemas);
Json naming_json(const Naming& naming);

/// Throws Json::Error.
Naming read_naming(const Json& stored);

}  // namespace tor
