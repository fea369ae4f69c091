// Random merges, held against a model that knows which row is which. The model shares no code with
// the merge, and the files are written by the fixture generator or by hand.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <iostream>
#include <numeric>
#include <optional>
#include <set>
#include <tuple>

#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/merging.hpp"
#include "tests/support/pages.hpp"

namespace tor::test::identity {
namespace {

using Cells = std::array<unsigned, 3>;

struct Row {
  Cells cells{};
  std::size_t identity = 0;  ///< Its number in the base, from 1. It is 0 if a side added it.
};

using Rows = std::vector<Row>;

struct Subject {
  std::string name;
  std::string page;  ///< Empty for a built-in format.
  std::function<Blob(const Rows&)> write;
  bool keyed = false;       ///< By the first cell.
  bool whole_rows = false;  ///< A row is one cell to the merge.
};

void PrintTo(const Subject& subject, std::ostream* out) {
  *out << subject.name;
}

Blob cells_of(const Rows& rows, std::size_t first = 0, std::size_t end = 3) {
  Blob bytes;
  for (const Row& row : rows) {
    for (std::size_t at = first; at < end; ++at) bytes += le(row.cells[at], 1);
  }
  return bytes;
}

Blob counted_rows(const Rows& rows) {
  return "ZZZZ" + le(rows.size(), 1) + cells_of(rows);
}

Blob progress(const Rows& rows) {
  fixtures::Progress made;
  for (const Row& row : rows) {
    made.steps.push_back(
        {{"scene_id", row.cells[0]}, {"map_id", row.cells[1]}, {"weather", row.cells[2]}});
  }
  return made.bytes();
}

std::vector<Subject> subjects() {
  const std::string root = "#Root\n0~4~raw[4]~magic~\"ZZZZ\"\nnext~~u8~n\n";
  const std::string items = root + "next~~Item[n]~items\n#Item\n";
  const std::string cells = "next~~u8~a\nnext~~u8~b\nnext~~u8~c\n";
  return {
      {"flat", items + cells, counted_rows},
      {"usually", items + "next~~u8~a\nnext~~u8~b~usually 0\nnext~~u8~c\n", counted_rows},
      {"parallel",
       root + "next~~Key[n]~keys\nnext~~Value[n]~values\n#Key\nnext~~u8~a\n#Value\nnext~~u8~"
              "b\nnext~~u8~c~usually 1\n",
       [](const Rows& rows) {
         return "ZZZZ" + le(rows.size(), 1) + cells_of(rows, 0, 1) + cells_of(rows, 1, 3);
       }},
      {"outer_list", items + "next~~u8~a\nnext~~u8~m\nnext~~u8[m]~values\n",
       [](const Rows& rows) {
         Blob bytes = "ZZZZ" + le(rows.size(), 1);
         for (const Row& row : rows)
           bytes += cells_of({row}, 0, 1) + le(2, 1) + cells_of({row}, 1, 3);
         return bytes;
       }},
      {"inner_list", items + "next~~u8~m\nnext~~Inner[m]~inner\n#Inner\n" + cells,
       [](const Rows& rows) {
         const Blob other = le(1, 1) + le(0, 3);
         return "ZZZZ" + le(3, 1) + other + le(rows.size(), 1) + cells_of(rows) + other;
       }},
      // The third cell is a byte between a row and the next, which the page does not describe.
      {"gaps",
       root + "next~~u8[n]~offsets\nnext~~u8~end_at\nat offsets~~Item[n]~items\nat "
              "end_at~~u8~end\n#Item\nnext~~u8~a\nnext~~u8~b\n",
       [](const Rows& rows) {
         Blob offsets;
         Blob pieces;
         for (const Row& row : rows) {
           offsets += le(6 + rows.size() + pieces.size(), 1);
           pieces += cells_of({row}, 0, row.cells[2] == 0 ? 2 : 3);
         }
         return "ZZZZ" + le(rows.size(), 1) + offsets + le(6 + rows.size() + pieces.size(), 1) +
                pieces + '.';
       }},
      {"keyed_page", items + "next~~u8~id\nnext~~u8~b~usually 0\nnext~~u8~c\n", counted_rows, true},
      {"xlce", "", [](const Rows& rows) { return fixtures::sheet("xlce", 3, cells_of(rows)); },
       false, true},
      {"pgrs", "", progress, true},
      {"invk", "",
       [](const Rows& rows) {
         fixtures::Invk made;
         const auto* op = &fixtures::opcode("add_days");
         for (const Row& row : rows) {
           made.sections[1].push_back(
               {row.cells[0],
                {{.op = op, .value = row.cells[1]}, {.op = op, .value = row.cells[2]}}});
         }
         return made.bytes();
       },
       true, true},
      {"pakd", "",
       [](const Rows& rows) {
         std::vector<Blob> members;
         for (const Row& row : rows)
           members.push_back(fixtures::sheet(
               "xlce", 2,
               le(row.cells[0], 2) + le(row.cells[1] + 256, 2) + le(row.cells[2] + 512, 2)));
         return fixtures::pakd(members);
       }},
  };
}

bool same_cells(const Rows& one, const Rows& other) {
  return std::ranges::equal(one, other, {}, &Row::cells, &Row::cells);
}

/// The fewest rows that must be edited, inserted or removed.
std::size_t distance(const Rows& from, const Rows& to) {
  std::vector<std::size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const Row& row : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t at = 0; at < to.size(); ++at) {
      const std::size_t edit = diagonal + (row.cells == to[at].cells ? 0 : 1);
      diagonal = costs[at + 1];
      costs[at + 1] = std::min({edit, diagonal + 1, costs[at] + 1});
    }
  }
  return costs.back();
}

/// What one side made of the base.
struct Side {
  Rows rows;
  std::set<std::size_t> touched;  ///< The identities that it edited, swapped or removed.
  std::set<std::size_t> swapped;

  const Row* find(std::size_t identity) const {
    const auto found = std::ranges::find(rows, identity, &Row::identity);
    return found == rows.end() ? nullptr : &*found;
  }
  std::size_t added() const { return std::ranges::count(rows, 0U, &Row::identity); }
  bool renumbers() const {
    for (std::size_t at = 0; at < rows.size(); ++at) {
      if (rows[at].identity != 0 && rows[at].identity != at + 1) return true;
    }
    return false;
  }
  /// A row that is one cell cannot be known at another number once it is edited.
  bool shows_move(const Rows& base, const Subject& subject) const {
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const std::size_t identity = rows[at].identity;
      if (identity == 0 || identity == at + 1) continue;
      if (!subject.whole_rows || rows[at].cells == base[identity - 1].cells) return true;
    }
    return false;
  }
  bool reshapes(const Rows& base) const {
    return !std::ranges::equal(rows, base, {}, &Row::identity, &Row::identity);
  }
};

/// Counts of merges in which no row was touched by both sides.
struct Share {
  std::size_t merges = 0;
  std::size_t conflicts = 0;

  void add(bool stopped) {
    ++merges;
    conflicts += stopped ? 1 : 0;
  }
  std::size_t percent() const { return (100 * conflicts + merges - 1) / merges; }
};

/// With `true`, many rows are equal and keys repeat. Otherwise the first cell names each row.
class MergeIdentity : public MergeTest,
                      public ::testing::WithParamInterface<std::tuple<Subject, bool>> {
 protected:
  const Subject& subject = std::get<0>(GetParam());
  const bool equal_rows = std::get<1>(GetParam());

  unsigned value() { return static_cast<unsigned>(random.below(4) == 0 ? random.below(3) : 0); }
  unsigned name() {
    return equal_rows ? static_cast<unsigned>(random.below(subject.keyed ? 12 : 2)) : ++names;
  }

  Side any_side(const Rows& base) {
    Side side{.rows = base};
    Rows& rows = side.rows;
    for (std::size_t steps = random.between(1, 3); steps > 0; --steps) {
      const std::size_t at = random.below(rows.size());
      const std::size_t other = random.below(rows.size());
      const std::array places{at, at + 1, other, rows.size(), rows.size()};
      const auto place = rows.begin() + std::ptrdiff_t(places[random.below(places.size())]);
      const std::uint64_t kind = random.below(10);
      if (kind == 0) {
        rows.insert(place, Row{{name(), value(), value()}});
      } else if (kind == 1) {
        const Row copy{
            {equal_rows ? rows[at].cells[0] : name(), rows[at].cells[1], rows[at].cells[2]}};
        rows.insert(place, copy);
        // The usual reason for a copy is to alter one of the two.
        if (random.below(2) == 0) edit(side, at);
      } else if (kind == 2) {
        side.touched.insert(rows[at].identity);
        rows.erase(rows.begin() + std::ptrdiff_t(at));
      } else if (kind == 3 && at != other) {
        side.swapped.insert({rows[at].identity, rows[other].identity});
        side.touched.insert({rows[at].identity, rows[other].identity});
        std::swap(rows[at], rows[other]);
      } else {
        edit(side, at);
      }
    }
    side.touched.erase(0);
    return side;
  }

  void edit(Side& side, std::size_t at) {
    unsigned& cell = side.rows[at].cells[random.between(equal_rows && !subject.keyed ? 0 : 1, 2)];
    cell = (cell + static_cast<unsigned>(random.between(1, 3))) % 4;
    side.touched.insert(side.rows[at].identity);
  }

  /// Where rows are equal, the bytes cannot show a history that another explains with fewer rows.
  /// Nor can they show a swap of rows that were both edited as well, or a row that was replaced by
  /// a new one in its very place or under its key. docs/merging.md lists these.
  bool can_be_seen(const Rows& base, const Side& side) const {
    if (subject.keyed && !equal_rows) return true;
    for (const Row& row : base) {
      if (side.find(row.identity) != nullptr || !subject.keyed) continue;
      const auto replaces = [&](const Row& one) {
        return one.identity == 0 && one.cells[0] == row.cells[0];
      };
      if (std::ranges::any_of(side.rows, replaces)) return false;
    }
    const auto is_edited = [&](std::size_t identity) {
      return identity == 0 || side.find(identity) == nullptr ||
             side.find(identity)->cells != base[identity - 1].cells;
    };
    const bool names_show =
        !equal_rows && (side.added() == 0 || side.rows.size() - side.added() == base.size());
    return names_show || (std::ranges::count_if(side.swapped, is_edited) < 2 &&
                          side.touched.size() + side.added() <= distance(base, side.rows));
  }

  /// Nothing if the sides changed one cell differently, or one removed what the other edited.
  std::optional<Rows> model(const Rows& base, const Side& one, const Side& two) const {
    if (same_cells(one.rows, two.rows)) return one.rows;
    const bool second_leads = two.reshapes(base) && !one.reshapes(base);
    Rows rows = second_leads ? two.rows : one.rows;
    const Side& other = second_leads ? one : two;
    for (const Row& row : base) {
      const Row* theirs = other.find(row.identity);
      const auto ours = std::ranges::find(rows, row.identity, &Row::identity);
      if (ours == rows.end() || theirs == nullptr) {
        const Row* left = ours == rows.end() ? theirs : &*ours;
        if (left != nullptr && left->cells != row.cells) return std::nullopt;
        if (ours != rows.end()) rows.erase(ours);
        continue;
      }
      if (subject.whole_rows && ours->cells != row.cells && theirs->cells != row.cells &&
          ours->cells != theirs->cells)
        return std::nullopt;
      for (std::size_t at = 0; at < row.cells.size(); ++at) {
        if (theirs->cells[at] == row.cells[at]) continue;
        if (ours->cells[at] != row.cells[at] && ours->cells[at] != theirs->cells[at])
          return std::nullopt;
        ours->cells[at] = theirs->cells[at];
      }
    }
    // A row that both add is added once.
    Rows added = rows;
    for (const Row& row : other.rows) {
      if (row.identity != 0) continue;
      const auto twin = std::ranges::find_if(
          added, [&](const Row& known) { return known.identity == 0 && known.cells == row.cells; });
      if (twin == added.end()) {
        rows.push_back(row);
      } else {
        added.erase(twin);
      }
    }
    return rows;
  }

  /// Whether `bytes` are these rows in some order. The order of two sides' additions and moves is
  /// the subject of other tests.
  bool holds_in_any_order(const Blob& bytes, Rows rows) const {
    // Any swap is kept that makes more of the first bytes agree.
    const auto agreement = [&] {
      const Blob made = subject.write(rows);
      return std::ranges::mismatch(bytes, made).in1 - bytes.begin();
    };
    for (bool better = true; better && subject.write(rows) != bytes;) {
      better = false;
      for (std::size_t at = 0; at < rows.size(); ++at) {
        for (std::size_t other = at + 1; other < rows.size(); ++other) {
          const auto before = agreement();
          std::swap(rows[at], rows[other]);
          if (agreement() > before) {
            better = true;
          } else {
            std::swap(rows[at], rows[other]);
          }
        }
      }
    }
    return subject.write(rows) == bytes;
  }

  static std::string show(const Rows& rows) {
    std::string text;
    for (const Row& row : rows)
      text += fmt::format(" {}:{},{},{}", row.identity, row.cells[0], row.cells[1], row.cells[2]);
    return text + '\n';
  }

  fixtures::Random random{24};
  unsigned names = 0;
};

TEST_P(MergeIdentity, EveryMergeGivesTheModelsRowsOrAConflict) {
  std::optional<BriefFormat> page;
  if (!subject.page.empty()) formats = &page.emplace(subject.page).registry();
  Share separate;
  Share allowed;  // Those of them in which no rule on numbers or on order calls for a conflict.
  for (int round = 0; round < 300; ++round) {
    names = 0;
    Rows base(random.between(4, 12));
    for (std::size_t at = 0; at < base.size(); ++at)
      base[at] = {{name(), value(), value()}, at + 1};
    std::array<Side, 2> sides;
    for (Side& side : sides) {
      do side = any_side(base);
      while (!can_be_seen(base, side) || same_cells(side.rows, base));
    }
    const auto& [one, two] = sides;
    SCOPED_TRACE("round " + std::to_string(round) + '\n' + show(base) + show(one.rows) +
                 show(two.rows));
    const Blob result =
        merged({subject.write(base), subject.write(one.rows), subject.write(two.rows)});
    const std::optional<Rows> expected = model(base, one, two);
    const bool both_reshape = one.reshapes(base) && two.reshapes(base);
    const bool renumbered = one.renumbers() || two.renumbers();
    if (result != conflict) {
      ASSERT_TRUE(expected.has_value());
      ASSERT_TRUE(both_reshape ? holds_in_any_order(result, *expected)
                               : result == subject.write(*expected))
          << "expected" << show(*expected) << ::testing::PrintToString(result);
      const bool shows_move = one.shows_move(base, subject) || two.shows_move(base, subject);
      ASSERT_FALSE(shows_move && !subject.keyed && !equal_rows && !both_reshape)
          << "rows got other numbers under an edit";
    }
    if (std::ranges::any_of(one.touched,
                            [&](std::size_t row) { return sides[1].touched.contains(row); }))
      continue;
    separate.add(result == conflict);
    if (subject.keyed ? one.swapped.empty() || two.swapped.empty() : !both_reshape && !renumbered)
      allowed.add(result == conflict);
  }
  std::cout << fmt::format(
      "{}, {} rows: conflicts in {} of {} merges of separate rows, and in {} of the {} that the "
      "rules allow\n",
      subject.name, equal_rows ? "equal" : "named", separate.conflicts, separate.merges,
      allowed.conflicts, allowed.merges);
  ASSERT_GE(allowed.merges, 40U);
  // Sides that both change gaps conflict, and the keys of equal rows repeat in most lists.
  const std::size_t most = subject.name == "gaps" ? 50 : !equal_rows ? 3 : subject.keyed ? 25 : 12;
  EXPECT_LE(allowed.percent(), most);
  EXPECT_LE(separate.percent(), subject.keyed ? most : subject.name == "gaps" ? 85 : 75);
}

INSTANTIATE_TEST_SUITE_P(, MergeIdentity,
                         ::testing::Combine(::testing::ValuesIn(subjects()), ::testing::Bool()),
                         [](const auto& test) {
                           return std::get<0>(test.param).name +
                                  (std::get<1>(test.param) ? "_equal" : "_named");
                         });

}  // namespace
}  // namespace tor::test::identity
