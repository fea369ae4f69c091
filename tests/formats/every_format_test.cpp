// What must hold of every registered format. A new format is covered as soon as it has fixtures.

#include <set>

#include "codec/base/text.hpp"
#include "codec/core/probe.hpp"
#include "harness/jobs/report/claims.hpp"
#include "harness/jobs/report/pages.hpp"
#include "tests/formats/counts.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

struct Fixture {
  std::string name;
  Tree tree;
};

/// The fixtures that are not meant to be refused, with their ranges.
const std::vector<Fixture>& accepted() {
  static const std::vector<Fixture> decoded = [] {
    std::vector<Fixture> all;
    for (const auto& [name, bytes] : fixtures::all().files) {
      if (fixtures::all().refused_by.contains(name)) continue;
      DecodeOptions options = fixture_options(name);
      options.ranges = true;
      all.push_back({name, decode_blob(bytes, options, name)});
    }
    return all;
  }();
  return decoded;
}

class EveryFormat : public ::testing::TestWithParam<std::string> {
 protected:
  const Format& format() const { return *registry().find(GetParam()); }

  void for_each_entry(const std::function<void(const std::string&, const Node&)>& visit) const {
    std::size_t count = 0;
    for (const Fixture& fixture : accepted()) {
      walk(fixture.tree.root, [&](const Node& node, const Node*) {
        if (node.format != &format()) return;
        SCOPED_TRACE(fixture.name + node.entry);
        ++count;
        visit(fixture.name, node);
      });
    }
    ASSERT_GT(count, 0U) << "no fixture holds this format";
  }
};

TEST_P(EveryFormat, PageListsExactlyItsRules) {
  const PageTable& table = registry().spec().table(GetParam(), "rules");
  std::vector<Rule> listed;
  listed.reserve(table.rows.size());
  for (const PageRow& row : table.rows) listed.push_back(table.cell(row, "Rule"));
  EXPECT_THAT(listed, ::testing::UnorderedElementsAreArray(format().compiled_info().rules));
  EXPECT_THAT(listed, Contains(format().compiled_info().truncated));
}

TEST_P(EveryFormat, EachProbeIsRefusedByExactlyItsRule) {
  for (const Rule rule : format().compiled_info().rules) {
    std::size_t tried = 0;
    for_each_entry([&](const std::string& name, const Node& node) {
      const ProbeResult result = run_probe(registry(), name, node, rule, {});
      if (!result.tried) return;
      ++tried;
      EXPECT_EQ(result.refused_by, rule);
    });
    EXPECT_GT(tried, 0U) << "no fixture offers a place to break " << rule;
  }
}

TEST_P(EveryFormat, EachByteOfALeafCountsOnceAndLiesInARange) {
  for_each_entry([&](const std::string&, const Node& node) {
    std::vector<std::optional<Use>> uses(node.source.size());
    for (const Range& range : node.ranges) {
      ASSERT_LE(range.offset + range.size, uses.size()) << range.field;
      for (std::size_t at = range.offset; at < range.offset + range.size; ++at) {
        if (!uses[at]) uses[at] = range.use;
      }
    }
    const auto in_ranges = static_cast<std::size_t>(
        std::ranges::count_if(uses, [](auto use) { return use.has_value(); }));
    EXPECT_EQ(node.tally.total(), in_ranges);
    if (!format().is_container()) {
      const bool owns_trailer =
          node.content.kept.contains({KeptKind::note, std::string(trailer_note)});
      EXPECT_EQ(node.tally.total(), owns_trailer ? node.source.size() : node.length);
    }
  });
}

TEST_P(EveryFormat, ItsEncoderAccountsForEachByteAsItsRangesDo) {
  for_each_entry([&](const std::string&, const Node& node) {
    expect_honest_counts(node);
    // The stock layout takes other paths through an encoder.
    expect_every_byte_declared(node, /*normalize=*/true);
  });
}

TEST_P(EveryFormat, EveryTruncationAndChangedByteIsRefusedOrRebuiltExactly) {
  const Node* smallest = nullptr;
  std::string file;
  for_each_entry([&](const std::string& name, const Node& node) {
    if (smallest != nullptr && smallest->length <= node.length) return;
    smallest = &node;
    file = name;
  });
  ASSERT_NE(smallest, nullptr);
  Node guide{.format = &format()};
  guide.content.settings = smallest->content.settings;
  std::size_t refused = 0;
  const auto attempt = [&](const Blob& bytes) {
    const Tree tree = decode_blob(bytes, {.guide = &guide}, file);
    if (tree.root.holds_refusal()) {
      ++refused;
    } else {
      ASSERT_TRUE(encode_blob(tree) == bytes) << show_bytes(as_bytes(bytes));
      // Of large entries too, this would double the time.
      if (bytes.size() < 4096) expect_honest_counts(tree.root);
    }
  };
  // Every byte of a small entry; of a large one, as many as the same work allows.
  const Blob whole(as_text(smallest->consumed()));
  const std::size_t stride = 1 + whole.size() * whole.size() / 30'000'000;
  for (std::size_t at = 0; at < whole.size() && !HasFailure(); at += stride) {
    SCOPED_TRACE(at);
    attempt(whole.substr(0, at));
    for (const int change : {0x01, 0x80, 0xFF}) {
      attempt(Blob(whole).replace(at, 1, 1, static_cast<char>(whole[at] ^ change)));
    }
  }
  EXPECT_GT(refused, 0U);
}

INSTANTIATE_TEST_SUITE_P(, EveryFormat, ::testing::ValuesIn(registry().names()),
                         [](const auto& format) { return format.param; });

TEST(Fixtures, RebuildExactlyAndCountTheSameWithoutRanges) {
  for (const Fixture& fixture : accepted()) {
    SCOPED_TRACE(fixture.name);
    const Blob& bytes = fixtures::all().files.at(fixture.name);
    const Tree plain = decode_blob(bytes, fixture_options(fixture.name), fixture.name);
    EXPECT_TRUE(encode_blob(plain) == bytes);
    EXPECT_TRUE(encode_blob(fixture.tree) == bytes);
    walk(plain.root, [&](const Node& node, const Node*) {
      const Tally other = fixture.tree.root.find(node.entry, node.layer)->tally;
      EXPECT_EQ(std::tie(node.tally.typed, node.tally.derived, node.tally.carried),
                std::tie(other.typed, other.derived, other.carried))
          << node.entry << ' ' << node.format->name();
      EXPECT_THAT(node.ranges, IsEmpty());
    });
  }
}

TEST(Fixtures, MalformedOnesAreRefusedByTheirRule) {
  for (const auto& [name, rule] : fixtures::all().refused_by) {
    const Refusal refusal =
        first_refusal(decode_blob(fixtures::all().files.at(name), fixture_options(name), name));
    EXPECT_EQ(refusal.rule, rule) << name;
    EXPECT_THAT(refusal.message, HasSubstr("expected ")) << name;
    EXPECT_THAT(refusal.message, HasSubstr("found ")) << name;
    EXPECT_NE(refusal.field, "") << name;
  }
}

// Otherwise a report would say "never seen" of what its run has just read.
TEST(Fixtures, ShowAReportEveryFieldAndSomeOfEveryList) {
  const ClaimIndex index(registry());
  std::set<const Claim*> seen;
  std::set<const PageTable*> tables;
  for (const Fixture& fixture : accepted()) {
    walk(fixture.tree.root, [&](const Node& node, const Node*) {
      for (const Range& range : node.ranges) seen.insert(index.find(*node.format, range));
    });
  }
  seen.erase(nullptr);
  for (const Claim* claim : seen) tables.insert(claim->table);
  std::set<std::string> unseen;
  for (const Claim& claim : registry().spec().claims()) {
    const std::string_view kind = claim.table->kind.name;
    if (kind == "record" ? !seen.contains(&claim)
                         : kind != "claims" && !tables.contains(claim.table))
      unseen.insert(report::table_id(*claim.table));
  }
  EXPECT_THAT(unseen, ElementsAre("theron: images")) << "no fixture has a published hash";
}

TEST(Pages, NoConfirmedClaimIsNamedAsIfInDoubt) {
  for (const Claim& claim : registry().spec().claims())
    EXPECT_FALSE(claim.qualified() && claim.confidence == Confidence::confirmed) << claim.name;
}

TEST(Pages, EveryClaimHasItsEvidence) {
  EXPECT_THAT(registry().spec().warnings(), IsEmpty());
  for (const Claim& claim : registry().spec().claims()) {
    if (claim.confidence == Confidence::confirmed) {
      EXPECT_NE(claim.source, "") << claim.table->file << ':' << claim.row->line;
    }
  }
}

TEST(Pages, AnExportsCopyOfTheTablesLoadsAsTheSameTables) {
  std::vector<PageText> copies;
  for (const std::string& page : registry().spec().pages()) {
    copies.push_back({page, page, registry().spec().codec_tables(page)});
  }
  const Registry again(copies);
  for (const PageText& copy : copies) EXPECT_EQ(again.spec().codec_tables(copy.name), copy.text);
}

TEST(Pages, TableNamesAreUniqueInTheRegistry) {
  std::set<std::string> names;
  for (const auto& format : registry().formats()) {
    for (const Schema& schema : format->schemas()) {
      EXPECT_TRUE(is_identifier(schema.name) && names.insert(lower(schema.name)).second)
          << schema.name;
    }
  }
}

}  // namespace
}  // namespace tor::test
