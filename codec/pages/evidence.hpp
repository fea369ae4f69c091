#pragma once

#include <list>

#include "codec/pages/page_table.hpp"

namespace tor {

enum class Confidence { confirmed, likely, guess, hold, unresolved };

std::string_view name_of(Confidence confidence);

/// A row of a page that says something about the bytes.
struct Claim {
  const PageTable* table = nullptr;
  const PageRow* row = nullptr;
  std::string name;  ///< Its Name or Field cell, or else its first.
  Confidence confidence = Confidence::unresolved;
  std::string source;
  std::string note;             ///< Its Reason, Note or Meaning: for a hold, why.
  std::string build;            ///< The build that it is made for; empty if its sources name none.
  bool lacks_evidence = false;  ///< It has no Confidence, or a grade and no Source.

  /// Whether a named doubt remains.
  bool qualified() const { return name.starts_with("q_"); }
};

/// The claims of a table. An unknown grade is a PageError.
std::vector<Claim> read_claims(const PageTable& table);

/// Adds a warning, by file and line, for each breach of the evidence rules: a confirmed claim has
/// a source, a hold has a reason, a superseded row has a replacement, a build is named by one hash,
/// and a page with several builds says which one each claim is for.
void check_evidence(const std::list<PageTable>& tables, const std::vector<Claim>& claims,
                    std::vector<std::string>& warnings);

}  // namespace tor
