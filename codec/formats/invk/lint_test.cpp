#include "codec/core/surroundings.hpp"
#include "codec/formats/invk/formula.hpp"
#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

class InvkLint : public ::testing::Test {
 protected:
  using Body = std::vector<fixtures::Instruction>;
  enum Cmp : int { eq, ne, lt, le, gt, ge };

  static fixtures::Instruction combiner(std::string_view name, int count) {
    return {.op = &fixtures::opcode(name), .value = count};
  }
  static fixtures::Instruction flag(int target, int cmp, int value) {
    return {&fixtures::opcode("global_flag"), target, cmp, value};
  }
  static Blob entry_of(const Body& body, std::size_t copies = 1) {
    fixtures::Invk made;
    made.sections[3].assign(copies, {6, body});
    return made.bytes();
  }
  static std::vector<std::string> rules_in(const Blob& bytes) {
    std::vector<std::string> rules;
    for (const EntryFinding& found : lint(decode_blob(bytes).root, Neighbours())) {
      rules.push_back(found.finding.rule + (found.finding.breaks_game ? "!" : ""));
    }
    return rules;
  }
  static Blob task_adding_days(unsigned id, int days) {
    return fixtures::Tasks{{{id, {{.op = &fixtures::opcode("add_days"), .value = days}}}}}.bytes();
  }
  static std::vector<std::string> view_of(const Blob& bytes, std::string_view entry) {
    std::vector<std::string> lines;
    walk_surroundings(decode_blob(bytes).root, Neighbours(), [&](const Surroundings& around) {
      if (around.node.entry == entry) lines = around.node.format->view(around);
    });
    return lines;
  }
  static std::vector<std::string> rules_of(const Body& body) { return rules_in(entry_of(body)); }
};

TEST_F(InvkLint, FindsEachFaultOfShape) {
  const auto test = flag(1, eq, 1);
  const fixtures::Instruction action{.op = &fixtures::opcode("add_days"), .value = 1};
  EXPECT_THAT(rules_of({combiner("all_of", 1), test}), IsEmpty());
  EXPECT_THAT(rules_of({combiner("all_of", 2), test}), ElementsAre("invk.combiner_count"));
  EXPECT_THAT(rules_of({combiner("formula_64", 1), test}), ElementsAre("invk.combiner_count"));
  EXPECT_THAT(rules_of({test}), ElementsAre("invk.no_combiner"));
  EXPECT_THAT(rules_of({combiner("all_of", 1), test, action}), ElementsAre("invk.action"));
  EXPECT_THAT(rules_of({combiner("all_of", 1), combiner("all_of", 1), test}),
              ElementsAre("invk.late_combiner"));
}

TEST_F(InvkLint, NeverHoldsAgreesWithTryingEveryValue) {
  fixtures::Random random(3);
  std::size_t impossible = 0;
  for (int round = 0; round < 400; ++round) {
    const bool choice = round % 2 == 0;
    Body body{combiner(choice ? "formula_64" : "all_of", 3)};
    while (body.size() < 4) {
      const auto draw = [&](int limit) { return static_cast<int>(random.below(limit)); };
      body.push_back(flag(draw(2), draw(6), draw(3)));
    }
    bool possible = false;
    for (int state = 0; state < 16; ++state) {
      const auto holds = [&](std::size_t step) {
        const int have = body[step].target == 0 ? state % 4 : state / 4;
        const auto value = *body[step].value;
        return std::array{have == value, have != value,  (have < value),
                          have <= value, (have > value), have >= value}[*body[step].cmp];
      };
      possible = possible || (holds(1) && (choice ? holds(2) || holds(3) : holds(2) && holds(3)));
    }
    impossible += possible ? 0 : 1;
    ASSERT_EQ(rules_of(body), std::vector<std::string>(possible ? 0 : 1, "invk.never_holds"))
        << fixtures::child_rows("", 0, {6, body});
  }
  EXPECT_GT(impossible, 50U);
}

TEST_F(InvkLint, NeverHoldsKnowsTheRangeOfAValueAndBoundsInNames) {
  const auto hp = [](std::string_view name, int unit, int value) {
    return fixtures::Instruction{&fixtures::opcode(name), unit, {}, value, 0};
  };
  const auto dead = hp("unit_hp_at_most", 4, 0);
  EXPECT_THAT(rules_of({combiner("all_of", 1), flag(1, gt, 255)}), ElementsAre("invk.never_holds"));
  EXPECT_THAT(rules_of({combiner("all_of", 2), dead, hp("unit_hp_at_least", 4, 1)}),
              ElementsAre("invk.never_holds"));
  EXPECT_THAT(rules_of({combiner("all_of", 2), dead, hp("unit_hp_at_least", 5, 1)}), IsEmpty());
  EXPECT_THAT(rules_of({combiner("all_of", 2), flag(1, eq, 1), flag(1, 9, 2)}),
              ElementsAre("invk.unnamed_cmp"));
}

TEST_F(InvkLint, ListsOnlySoManyWarningsOfOneRule) {
  const auto found = lint(decode_blob(entry_of({flag(1, eq, 1)}, 1005)).root, Neighbours());
  ASSERT_EQ(found.size(), 1001U);
  EXPECT_EQ(found.back().finding.place, "and 5 more places");
}

TEST_F(InvkLint, FollowsIdsBetweenTheEntriesOfAPack) {
  const Blob conditions = entry_of({combiner("all_of", 1), flag(1, eq, 1)});
  const Blob tasks = fixtures::Tasks{{{2}}}.bytes();
  const auto with = [&](const fixtures::Progress& rows, const Blob& task_entry) {
    return rules_in(fixtures::pakd({rows.bytes(), conditions, fixtures::mlz0(task_entry)}));
  };
  const auto step = [](const std::string& field, unsigned value) {
    fixtures::Progress rows{{{{"scene_id", 5}, {"invk_id", 6}, {"task_id", 2}}}};
    rows.steps[0][field] = value;
    return rows;
  };
  EXPECT_THAT(with(step("next_if_target", 7), tasks), IsEmpty());
  EXPECT_THAT(with(step("invk_id", 7), tasks), ElementsAre("pgrs.dangling_invk!", "invk.no_row"));
  EXPECT_THAT(with(step("next_if_type", 4), tasks), ElementsAre("pgrs.dangling_invk!"));
  EXPECT_THAT(with(step("task_id", 3), tasks), ElementsAre("pgrs.dangling_task!"));
  EXPECT_THAT(with(step("next_task_id", 3), tasks), ElementsAre("pgrs.dangling_task!"));
  EXPECT_THAT(with(step("task_id", 3), tasks.substr(0, 12)), IsEmpty()) << "the tasks are refused";
  fixtures::Progress unsorted = step("scene_id", 5);
  unsorted.steps.push_back({{"scene_id", 4}});
  EXPECT_THAT(with(unsorted, tasks), ElementsAre("pgrs.unsorted"));
}

TEST(Formula, MultipliesOutAndRejectsWhatIsNoFormula) {
  EXPECT_THAT(invk::Formula::parse("a & (b|c)")->alternatives(), ElementsAre(0b011, 0b101));
  EXPECT_THAT(invk::Formula::parse("a|b&c")->alternatives(), ElementsAre(0b001, 0b110));
  EXPECT_THAT(invk::Formula::parse("(a|b|c)&(d|e|f)&(g|h|i)&(j|k|l)|m")->alternatives(), IsEmpty());
  for (const std::string& text :
       std::vector<std::string>{"", "a&", "(a", "a)", "ab", "a+b", Blob(100'000, '(')}) {
    EXPECT_FALSE(invk::Formula::parse(text)) << text.substr(0, 9);
  }
}

TEST_F(InvkLint, AnIdMustBeInASectionThatItsRowUses) {
  const auto with_child_in = [](std::size_t section, const fixtures::Progress& rows) {
    fixtures::Invk made;
    made.sections[section] = {{6, {combiner("all_of", 1), flag(1, eq, 1)}}};
    return rules_in(fixtures::pakd({rows.bytes(), made.bytes()}));
  };
  const fixtures::Progress selected{{{{"scene_id", 5}, {"invk_id", 6}}}};
  const fixtures::Progress asking{{{{"next_if_type", 4}, {"next_if_target", 6}}}};
  EXPECT_THAT(with_child_in(3, selected), IsEmpty());
  EXPECT_THAT(with_child_in(1, selected), ElementsAre("pgrs.wrong_section", "invk.no_row"));
  EXPECT_THAT(with_child_in(0, asking), IsEmpty());
  EXPECT_THAT(with_child_in(5, asking), ElementsAre("pgrs.wrong_section", "invk.no_row"));
  const fixtures::Progress battle{{{{"scene_id", 6}, {"invk_id", 6}}}};
  for (const std::size_t section : {1, 2, 5}) {
    EXPECT_THAT(with_child_in(section, battle), IsEmpty());
    EXPECT_THAT(with_child_in(section, {{{{"scene_id", 5}}}}), ElementsAre("invk.no_row"));
  }
}

TEST_F(InvkLint, AConditionInSections0And2MustBeTheSameInBoth) {
  const auto twins = [](unsigned id, std::size_t section, int value) {
    fixtures::Invk made;
    made.sections[0] = {{id, {combiner("all_of", 1), flag(1, eq, 1)}}};
    made.sections[section] = {{id, {combiner("all_of", 1), flag(1, eq, value)}}};
    return made.bytes();
  };
  EXPECT_THAT(rules_in(twins(6, 2, 1)), IsEmpty());
  EXPECT_THAT(rules_in(twins(6, 2, 0)), ElementsAre("invk.mirror_differs"));
  EXPECT_THAT(rules_in(twins(12169, 2, 0)), IsEmpty());
  EXPECT_THAT(rules_in(twins(6, 5, 0)), IsEmpty());
  EXPECT_THAT(view_of(twins(6, 2, 1), ""),
              Contains("  also in section_2, with the same condition"));
  EXPECT_THAT(view_of(twins(6, 2, 0), ""), Contains("  also in section_0, with another condition"));
}

TEST_F(InvkLint, PairsTheEntriesOfEventData) {
  const auto child = [](std::size_t section, unsigned id) {
    fixtures::Invk made;
    made.sections[section] = {{id, {combiner("all_of", 1), flag(1, eq, 1)}}};
    return made.bytes();
  };
  const auto events = [&](unsigned invk_id, unsigned task_id) {
    std::vector<Blob> entries(18, "other");
    entries[7] = child(14, 1);
    entries[8] = task_adding_days(1, 8);
    entries[10] = fixtures::Progress{{{{"invk_id", invk_id}, {"task_id", task_id}}}}.bytes();
    entries[11] = child(3, 2);
    entries[12] = task_adding_days(2, 12);
    entries[16] = child(3, 3);
    return fixtures::pakd(entries);
  };
  EXPECT_THAT(rules_in(events(2, 2)), IsEmpty());
  EXPECT_THAT(rules_in(events(2, 1)), ElementsAre("pgrs.dangling_task!"));
  EXPECT_THAT(rules_in(events(1, 2)), ElementsAre("pgrs.dangling_invk!", "invk.no_row"));
  EXPECT_THAT(view_of(events(1, 2), "#7"),
              ElementsAre(HasSubstr("section_14 1"), "  -> task #8 id 1: add_days(value 8)"));
  EXPECT_THAT(view_of(events(2, 2), "#11"), Contains("     task 2: add_days(value 12)"));
  EXPECT_EQ(view_of(events(3, 2), "#16").size(), 1U);
}

TEST_F(InvkLint, PairsEachWarrenReportEntryWithTheTasksNinePlacesOn) {
  fixtures::Invk made;
  made.sections[15] = {{6, {combiner("all_of", 1), flag(1, eq, 1)}}};
  std::vector<Blob> entries(11, "other");
  entries.resize(20, made.bytes());
  for (int index = 20; index < 29; ++index) {
    entries.push_back(task_adding_days(index == 22 ? 7 : 6, index));
  }
  const Blob pack = fixtures::pakd(entries);
  EXPECT_THAT(rules_in(pack), IsEmpty());
  EXPECT_THAT(view_of(pack, "#11"), Contains("  -> task #20 id 6: add_days(value 20)"));
  EXPECT_THAT(view_of(pack, "#19"), Contains("  -> task #28 id 6: add_days(value 28)"));
  EXPECT_EQ(view_of(pack, "#13").size(), 1U);
}

}  // namespace
}  // namespace tor::test
