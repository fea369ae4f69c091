// The expected results come from the fixture generator, which shares no code with the merge.

#include "codec/base/text.hpp"
#include "fixtures/generator/tactics_ogre/emes.hpp"
#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "harness/diff/numbering.hpp"
#include "tests/fuzz/generated_page.hpp"
#include "tests/support/merging.hpp"
#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

class MergeEntries : public MergeTest {
 protected:
  /// A word such as "5a" is a task: its id, then a letter for its body.
  static Blob tasks(std::string_view words) {
    fixtures::Tasks made;
    for (const std::string_view word : split(words, ' ')) {
      made.tasks.push_back({static_cast<unsigned>(*parse_number(word.substr(0, word.size() - 1))),
                            {{.op = &fixtures::opcode("add_days"), .value = word.back()}}});
    }
    return made.bytes();
  }

  /// Each letter is a row of a sheet.
  static Blob rows(const std::string& letters) { return fixtures::sheet("xlce", 1, letters); }

  /// Each letter is an entry of a pack, of no known format.
  static Blob entries(const std::string& letters) {
    std::vector<Blob> inner;
    for (const char letter : letters) inner.emplace_back(16, letter);
    return fixtures::pakd(inner);
  }

  struct Case {
    std::string base, one, two;
    std::string both;           ///< "!" for a conflict.
    std::string one_wins = {};  ///< Those of a conflict.
    std::string two_wins = {};
  };

  template <class Make>
  void check(const Make& make, const std::vector<Case>& cases) {
    for (const Case& one : cases) {
      SCOPED_TRACE(one.base + " | " + one.one + " | " + one.two);
      const std::vector versions{make(one.base), make(one.one), make(one.two)};
      const Blob expected = one.both == "!" ? conflict : make(one.both);
      EXPECT_EQ(merged(versions), expected);
      EXPECT_EQ(merged({versions[0], versions[2], versions[1]}), expected);
      if (one.both != "!") continue;
      EXPECT_EQ(merged(versions, 1), make(one.one_wins));
      EXPECT_THAT(log.settled, Not(IsEmpty()));
      EXPECT_EQ(merged(versions, 2), make(one.two_wins));
    }
  }
};

TEST_F(MergeEntries, UnitsThatHaveKeys) {
  check(tasks, {
                   {"1a 2b 3c", "1x 2b 3c", "1a 2b 3y", "1x 2b 3y"},
                   {"1a 2b", "1x 2b", "1x 2y", "1x 2y"},
                   {"1a 2b", "1x 2b", "1y 2z", "!", "1x 2z", "1y 2z"},
                   // Both add at one place; an addition beside a removal.
                   {"1a", "1a 5x 7y", "1a 6z", "1a 5x 6z 7y"},
                   {"1a 2b 9c", "1a 5x 9c", "1a 2b 3y 9c", "1a 3y 5x 9c"},
                   {"1a 2b", "5x 1a 2b", "1a 2c 5x", "5x 1a 2c"},
                   {"1a", "1a 5x", "1a 5y", "!", "1a 5x", "1a 5y"},
                   {"1a 2b 3c", "1a 3c", "2b 3c", "3c"},
                   {"1a 2b 3c", "1a 3c 4d", "1a 2x 3c", "!", "1a 3c 4d", "1a 2x 3c 4d"},
                   // Moves, and new keys.
                   {"1a 2b 3c", "3c 1a 2b", "1a 2b 3x 4d", "3x 4d 1a 2b"},
                   {"1a 2b 3c", "2b 1a 3c", "1a 3c 2x", "!", "2x 1a 3c", "1a 3c 2x"},
                   {"1a 2b", "5a 2b", "2b 6a", "!", "5a 2b", "2b 6a"},
                   {"1a 2b", "5a 2b", "1x 2b", "!", "5a 2b", "1x 2b"},
                   {"1a 2b", "5a 2b", "1a 2b 5x", "!", "5a 2b", "1a 2b 5x"},
                   // Keys that repeat.
                   {"5a 5b", "5x 5b", "5a 5y", "5x 5y"},
                   {"5a 5b", "5b", "5a 5y", "5y"},
                   {"5a 5b", "5b 5a", "5x 5b", "!", "5b 5a", "5x 5b"},
               });
}

TEST_F(MergeEntries, RowsThatHaveOnlyNumbers) {
  check(rows,
        {
            {"abc", "Xbc", "abY", "XbY"},
            {"aaaa", "XaaY", "aZaa", "XZaY"},
            {"abc", "Xbc", "YbZ", "!", "XbZ", "YbZ"},
            {"abc", "abcd", "abY", "abYd"},
            {"abc", "abcd", "Ybcd", "Ybcd"},
            {"abcd", "abc", "Ybcd", "Ybc"},
            {"abcd", "aXbcd", "aXbcY", "aXbcY"},
            // Each would take a number that the other's rows have.
            {"abc", "abcX", "YbcZ", "!", "YbcX", "YbcZ"},
            {"abc", "ac", "abcX", "!", "ac", "abcX"},
            // Rows get other numbers under an edit. It follows its row if the mover is preferred.
            {"abcd", "aXbcd", "abcY", "!", "aXbcY", "abcY"},
            {"abcde", "bcdeX", "abYde", "!", "bYdeX", "abYde"},
            {"abcde", "acde", "aXcdY", "!", "acdY", "aXcdY"},
            {"abcde", "aXcdb", "Ybcde", "!", "YXcdb", "Ybcde"},
            {"abc", "bac", "XbY", "!", "baY", "XbY"},
            // Which row is which is not clear.
            {"abc", "aXYc", "aZc", "!", "aXYc", "aZc"},
            {"aab", "Xaab", "aYb", "!", "XaYb", "aYb"},
            {"aab", "ab", "Yab", "!", "ab", "Yab"},
            {"baa", "ba", "bYa", "!", "ba", "bYa"},
            {"ba", "baa", "bY", "!", "baa", "bY"},
            {"baa", "ba", "Yaa", "Ya"},
        });
}

TEST_F(MergeEntries, TheEntriesOfAPack) {
  check(entries, {
                     {"abc", "Xbc", "abY", "XbY"},
                     {"abc", "Xbc", "YbZ", "!", "XbZ", "YbZ"},
                     {"abc", "abcX", "Ybc", "YbcX"},
                     {"abc", "Xabc", "abY", "!", "XabY", "abY"},
                     {"abc", "abcX", "abcY", "!", "abcX", "abcY"},
                     {"abc", "ac", "aXc", "!", "ac", "aXc"},
                     {"baa", "ba", "bYa", "!", "ba", "bYa"},
                 });
}

TEST_F(MergeEntries, TheMembersOfAnArchiveAreFoundByName) {
  // A word such as "ax" is the member "a", which holds "x".
  const auto archive = [](const std::string& words) {
    std::vector<fixtures::ZipMember> members;
    for (const std::string_view word : split(words, ' '))
      members.push_back(
          {.name = std::string(1, word[0]), .data = Blob(word.substr(1)), .level = -1});
    return fixtures::zip(members);
  };
  check(archive, {
                     {"ax bx cx", "bx cx", "ax bY cx", "bY cx"},
                     {"ax bx", "dx ax bx", "aY bx", "dx aY bx"},
                     {"ax bx cx", "bx cx", "aY bx cx", "!", "bx cx", "aY bx cx"},
                 });
}

TEST_F(MergeEntries, AnEntryStaysWithTheRowThatHoldsIt) {
  const BriefFormat page(R"(#Root
      0~4~raw[4]~magic~"ZZZZ"
      next~~u8~n
      next~~Member[n]~members
      #Member
      next~~u8~name
      next~~u8~size
      next~size~entry~data)");
  formats = &page.registry();
  const auto archive = [](const std::string& words) {
    Blob bytes = "ZZZZ" + le(split(words, ' ').size(), 1);
    for (const std::string_view word : split(words, ' ')) bytes += word[0] + le(1, 1) + word[1];
    return bytes;
  };
  check(archive, {
                     {"ax bx", "ax bx cx", "ax bY", "ax bY cx"},
                     {"ax bx", "Ax bx", "aY bx", "AY bx"},
                     {"ax bx cx", "bx cx dx", "ax bY cx", "!", "bY cx dx", "ax bY cx"},
                 });
}

TEST_F(MergeEntries, TheLinesOfAPictureShareTheirWidth) {
  const BriefFormat page(R"(#Root
      0~4~raw[4]~magic~"ZZZZ"
      next~~u8~width
      next~rest~Line[]~lines
      #Line
      next~~u8[width]~dots)");
  formats = &page.registry();
  const auto picture = [](std::string lines) {
    const std::size_t width = lines.find(' ');
    std::erase(lines, ' ');
    return "ZZZZ" + le(width, 1) + lines;
  };
  // The first column goes and another comes, which the second line alone does not show.
  check(picture, {
                     {"abc xxx", "aXc xxx", "abc xYx", "aXc xYx"},
                     {"abc xxx", "bcd xxx", "abc xYx", "!", "bcd xxx", "abc xYx"},
                 });
}

TEST_F(MergeEntries, ATrailerIsMergedAsOneMoreCell) {
  const BriefFormat page("#Root\n0~4~raw[4]~magic~\"ZZZZ\"\nnext~~u8~a\nnext~~u8~b");
  formats = &page.registry();
  check([](const std::string& bytes) { return "ZZZZ" + bytes; },
        {
            {"ab", "Xb", "abtail", "Xbtail"},
            {"abtail", "Xbtail", "aYend", "XYend"},
            {"abtail", "Xbtail", "aY", "XY"},
            {"abtail", "Xbone", "aYtwo", "!", "XYone", "XYtwo"},
        });
}

TEST_F(MergeEntries, RowsOfOneHashAreNotTakenForEqual) {
  const BriefFormat page(R"(#Root
      0~4~raw[4]~magic~"ZZZZ"
      next~rest~Item[]~items
      #Item
      next~~u64~a
      next~~u64~b)");
  formats = &page.registry();
  const auto file = [](std::uint64_t a, std::uint64_t b, std::uint64_t last) {
    return "ZZZZ" + le(a, 8) + le(b, 8) + le(last, 8) + le(0, 8);
  };
  const std::uint64_t b = mix_hash(0, 1) ^ 2 ^ mix_hash(0, 3);
  ASSERT_EQ(mix_hash(mix_hash(0, 1), 2), mix_hash(mix_hash(0, 3), b));
  EXPECT_EQ(merged({file(1, 2, 7), file(3, b, 7), file(1, 2, 8)}), file(3, b, 8));

  Numbering<int> numbering;
  for (const int value : {0, 1, 2, 1, 0})
    EXPECT_EQ(numbering.number_of(value, /*full_hash=*/5, std::equal_to()), value);
}

TEST_F(MergeEntries, LongListsOfManyEditsAreMerged) {
  // Rows that are all different, rows that repeat, and rows that are all equal.
  for (const std::size_t period : {1U << 16, 251U, 1U}) {
    std::array<Blob, 4> cells;
    for (std::size_t row = 0; row < 20'000; ++row) {
      for (std::size_t version = 0; version < cells.size(); ++version) {
        const bool edited = (row % 10 == 1 && version % 2 == 1) || (row % 10 == 6 && version >= 2);
        cells[version] += le(edited ? (row + 3) % period + (period == 1 ? 1 : 0) : row % period, 2);
      }
    }
    for (Blob& one : cells) one = fixtures::sheet("xlce", 2, one);
    EXPECT_TRUE(merged({cells[0], cells[1], cells[2]}) == cells[3]) << period;
  }
}

TEST_F(MergeEntries, ARowIsMergedByCellButItsBranchIsOneCell) {
  using Step = std::map<std::string, unsigned>;
  const auto step = [](Step cells) {
    cells["scene_id"] = 4;
    return fixtures::Progress{{cells}}.bytes();
  };
  EXPECT_EQ(merged({step({}), step({{"map_id", 1}}), step({{"weather", 2}})}),
            step({{"map_id", 1}, {"weather", 2}}));
  const std::vector branches{step({}), step({{"next_if_type", 2}}),
                             step({{"next_if_value", 9}, {"weather", 2}})};
  EXPECT_EQ(merged(branches), conflict);
  EXPECT_EQ(merged(branches, 1), step({{"next_if_type", 2}, {"weather", 2}}));
}

TEST_F(MergeEntries, RowsThatMayPointIntoAHeapAreNotMergedWithAnotherHeap) {
  const auto sheet = [](const Blob& first, unsigned other) {
    return fixtures::sheet("xlce", 4, le(24, 4) + le(other, 4), first + '\0' + "z" + '\0');
  };
  EXPECT_EQ(merged({sheet("a", 24), sheet("abc", 24), sheet("a", 26)}), conflict);
}

TEST_F(MergeEntries, HowASideWasPackedIsNoConflict) {
  const auto saved = [](std::string_view words, std::uint32_t time) {
    return fixtures::obfuscate(fixtures::zip({{.name = "pack",
                                               .data = fixtures::pakd({tasks(words)}),
                                               .level = -1,
                                               .date_and_time = time}}));
  };
  EXPECT_EQ(merged({saved("1a 2b", 0), saved("1x 2b", 1), saved("1a 2y", 2)}), saved("1x 2y", 0));
  EXPECT_EQ(merged({saved("1a 2b", 0), saved("1x 2b", 1), fixtures::pakd({tasks("1a 2y")})}),
            fixtures::pakd({tasks("1x 2y")}));
}

TEST_F(MergeEntries, ARefusedEntryIsCarriedAndHidesNothingBesideIt) {
  const Blob broken = tasks("1a").substr(0, 12);
  const auto pack = [](const Blob& first, std::string_view words) {
    return fixtures::pakd({first, tasks(words)});
  };
  EXPECT_EQ(merged({pack(broken, "1a 2b"), pack(broken, "1x 2b"), pack(broken, "1a 2y")}),
            pack(broken, "1x 2y"));
  EXPECT_EQ(merged({pack(tasks("1a"), "1a"), pack(broken, "1a"), pack(tasks("1x"), "1a")}),
            conflict);
}

/// Everything that a chapter and a page's format can hold, and random edits to it.
class MergeProperties : public MergeEntries {
 protected:
  struct Model {
    fixtures::Invk invk;
    fixtures::Tasks tasks;
    fixtures::Progress progress;
    std::vector<fixtures::SceneMessage> messages;
    std::vector<unsigned> sheet;

    Blob bytes() const {
      Blob cells;
      for (const unsigned cell : sheet) cells += le(cell, 2);
      return fixtures::pakd({progress.bytes(), invk.bytes(), tasks.bytes(),
                             fixtures::emes(messages), fixtures::sheet("xlce", 2, cells)});
    }
  };

  /// With few ids and values, so that keys and rows repeat.
  void scramble(Model& model, std::size_t edits) {
    const auto few = [&] { return static_cast<unsigned>(random.below(6)); };
    const auto change = [&](auto& list, const auto& item) {
      const std::size_t at = random.below(list.size() + 1);
      const std::uint64_t how = at == list.size() ? 0 : random.below(5);
      if (how < 2) list.insert(list.begin() + at, item);
      if (how == 2) list[at] = item;
      if (how == 3) list.erase(list.begin() + at);
      if (how == 4) std::swap(list[at], list[random.below(list.size())]);
    };
    while (edits-- > 0) {
      const fixtures::Child child{few(), {{.op = &fixtures::opcode("add_days"), .value = few()}}};
      const std::uint64_t list = random.below(5);
      if (list == 0) change(model.invk.sections[random.below(2)], child);
      if (list == 1) change(model.tasks.tasks, child);
      if (list == 2) {
        change(model.progress.steps,
               std::map<std::string, unsigned>{{"scene_id", few()}, {"map_id", few()}});
      }
      if (list == 3) change(model.messages, fixtures::SceneMessage{few(), few(), Blob(few(), 'x')});
      if (list == 4) change(model.sheet, few());
    }
  }

  Model any_model() {
    Model model;
    model.tasks.tasks = {{9}, {10}, {11}, {12}, {13}};
    scramble(model, 70);
    return model;
  }

  fixtures::Random random{19};
};

TEST_F(MergeProperties, OneSideGivesThatSidesRows) {
  // The other side changes only the packing, so that every table is merged and none is just taken.
  for (int round = 0; round < 150; ++round) {
    const Model base = any_model();
    Model side = base;
    scramble(side, 12);
    const Tree before = decode_blob(base.bytes());
    const Tree after = decode_blob(side.bytes());
    for (std::size_t entry = 0; entry < before.root.children.size(); ++entry) {
      const Blob stock(as_text(before.root.children[entry].consumed()));
      const Blob edited(as_text(after.root.children[entry].consumed()));
      const Blob padded = stock + Blob(16 - stock.size() % 16, '\0');
      ASSERT_EQ(merged({stock, edited}), edited);
      const Blob both = merged({stock, edited, padded});
      ASSERT_NE(both, conflict);
      Changes changes;
      compare_tables(decode_blob(edited).root, decode_blob(both).root, changes);
      ASSERT_EQ(changes.count(), 0U) << "round " << round << ", entry " << entry;
    }
  }
}

TEST_F(MergeProperties, OneSideGivesThatSidesBytesOnAnyPage) {
  // The other side adds only a trailer, so every row, note, gap and entry must come through.
  std::size_t tried = 0;
  for (int round = 0; round < 60; ++round) {
    const std::string page = fuzz::generate_page(random);
    formats = fuzz::registry_with(page);
    // 0 if the page refuses them.
    const auto length_of = [&](const Blob& bytes) {
      const Tree tree = decode_blob(bytes, {}, "test.bin", *formats);
      const bool read =
          tree.root.format->name() == fuzz::generated_name && !tree.root.holds_refusal();
      return read ? tree.root.length : 0;
    };
    std::vector<Blob> entries;
    for (int entry = 0; formats != nullptr && entry < 4; ++entry) {
      const Blob found = fuzz::search_entry(*formats, random);
      const std::size_t length = length_of(found);
      const Blob own = found.substr(0, length);
      if (length > 0 && length_of(own) == length && length_of(own + "end") == length)
        entries.push_back(own);
    }
    for (const Blob& base : entries) {
      for (const Blob& side : entries) {
        if (side == base) continue;
        ++tried;
        ASSERT_EQ(merged({base, side, base + "end"}), side + "end")
            << page << ::testing::PrintToString(base);
      }
    }
  }
  EXPECT_GT(tried, 100U);
}

TEST_F(MergeProperties, AFileWhoseOnlyGapsAreMarksOfSharedEndsMerges) {
  const BriefFormat page(
      "#Root\n~~raw[4]~magic~\"ZZZZ\"\n~~u8~a\n~~u8~b\n~~u8[2]~starts\nat starts~~cstr~names");
  formats = &page.registry();
  const auto file = [](const std::string& cells) {
    return blob_of("'ZZZZ'" + cells + "08 09 'ab' 00");
  };
  EXPECT_EQ(merged({file("00 00"), file("01 00"), file("00 02")}), file("01 02"));
}

TEST_F(MergeProperties, TheOrderOfSidesChangesNothing) {
  std::size_t clean = 0;
  for (int round = 0; round < 200; ++round) {
    const Model base = any_model();
    std::vector<Blob> versions{base.bytes()};
    while (versions.size() < 4) {
      Model side = base;
      scramble(side, 2);
      versions.push_back(side.bytes());
    }
    const Blob result = merged(versions);
    clean += result == conflict ? 0 : 1;
    ASSERT_EQ(merged({versions[0], versions[3], versions[2], versions[1]}), result) << round;
    ASSERT_EQ(merged({versions[0], versions[2], versions[3], versions[1]}), result) << round;
  }
  EXPECT_GT(clean, 50U);
  EXPECT_LT(clean, 190U);
}

TEST_F(MergeProperties, EditsToDifferentThingsAllArrive) {
  for (int round = 0; round < 100; ++round) {
    // The base, three sides, and what all their edits give.
    std::array<Model, 5> models;
    for (unsigned id = 0; id < 24; ++id) {
      const std::size_t owner = random.between(1, 3);
      const std::uint64_t edit = random.below(5);
      for (std::size_t at = 0; at < models.size(); ++at) {
        const bool done = at == owner || at == 4;
        const unsigned value = id + (done && edit == 0 ? 100 : 0);
        Model& model = models[at];
        model.sheet.push_back(value);
        if ((edit == 1 && done) || (edit == 2 && !done)) continue;
        const fixtures::Child child{id, {{.op = &fixtures::opcode("add_days"), .value = value}}};
        model.invk.sections[id / 8].push_back(child);
        model.tasks.tasks.push_back(child);
        model.progress.steps.push_back({{"scene_id", id}, {"map_id", value}});
        model.messages.push_back({id, value, Blob(value % 7, 'x')});
      }
    }
    ASSERT_EQ(merged({models[0].bytes(), models[1].bytes(), models[2].bytes(), models[3].bytes()}),
              models[4].bytes())
        << round;
  }
}

}  // namespace
}  // namespace tor::test
