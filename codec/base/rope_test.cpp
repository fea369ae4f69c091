#include "codec/base/rope.hpp"

#include <gtest/gtest.h>

#include <random>

#include "codec/base/shared_bytes.hpp"

namespace tor::test {
namespace {

std::string text_of(const RopeView& view) {
  Bytes room;
  return std::string(as_text(view.flat(room)));
}

TEST(Rope, HoldsWhatAStringWouldAfterTheSameSteps) {
  std::mt19937 random(7);
  std::string pool(20'000, '\0');
  for (char& byte : pool) byte = static_cast<char>(random());
  for (int round = 0; round < 200; ++round) {
    Rope rope;
    std::string model;
    std::vector<std::size_t> own_offsets;
    for (int step = 0; step < 12; ++step) {
      const std::string_view part = std::string_view(pool).substr(random() % 9000, random() % 3000);
      if (random() % 2 == 0) {
        rope.borrow(as_bytes(part));
      } else {
        if (!part.empty()) own_offsets.push_back(model.size() + random() % part.size());
        rope.own().append(as_bytes(part));
      }
      model += part;
    }
    for (const std::size_t offset : own_offsets) {
      *rope.at(offset) = 1;
      model[offset] = 1;
    }
    const std::size_t offset = random() % model.size();
    const std::size_t size = 1 + random() % (model.size() - offset);
    const RopeView view(rope, offset, size);
    std::string expected = model.substr(offset, size);
    Rope copy;
    copy.append(view);
    ASSERT_EQ(text_of(copy), expected);
    ASSERT_TRUE(same_bytes(view, as_bytes(expected)) && same_bytes(view, copy));
    expected[random() % size] ^= 1;
    ASSERT_FALSE(same_bytes(view, as_bytes(expected)));
    ASSERT_FALSE(same_bytes(view, Rope(Bytes(as_bytes(expected)))));
    ASSERT_EQ(as_text(std::move(rope).joined()), model);
  }
}

TEST(Rope, ALongBlankTakesNoRoomAndCanBeFilled) {
  const std::string body(17 << 20, 'x');
  Rope filling;
  filling.borrow(as_bytes(body));
  Rope rope(Bytes{'<'});
  rope.append_blank(body.size());
  rope.own().push_back('>');
  rope.fill_blank(1, filling);
  *rope.at(body.size() + 1) = ']';
  EXPECT_EQ(rope.own().size(), 2U);
  EXPECT_TRUE(text_of(rope) == '<' + body + ']');
}

TEST(ByteStore, SpillsOnlyWhatPassesItsShareOfMemory) {
  std::vector<std::size_t> spilled;
  const Spill spill = [&](const RopeView& bytes) {
    spilled.push_back(bytes.size());
    Bytes room;
    return SharedBytes(Bytes(bytes.flat(room)));
  };
  ByteStore store;
  store.join(Rope(Bytes(most_in_memory - 2, 0)), spill);
  EXPECT_EQ(as_text(store.join(Rope(Bytes{'a', 'b', 'c'}), spill)), "abc");
  store.join(Rope(Bytes(2, 0)), spill);
  store.join(Rope(Bytes(1, 0)), spill);
  EXPECT_EQ(spilled, (std::vector<std::size_t>{3, 1}));
}

}  // namespace
}  // namespace tor::test
