#include <fmt/format.h>

#include "codec/core/compression.hpp"
#include "codec/layout/types/catalog.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

/// Streams are made and checked by each format's own tool.
class Compressors : public ProgramTest {
 protected:
  using End = layout::StreamExtent::End;

  /// Text whose repeats lie 3,000 bytes apart, so that a small window matters.
  static Blob text_of(std::size_t size) {
    Blob text;
    for (std::size_t number = 0; text.size() < size; ++number)
      text += fmt::format("{:05} ", number % 500 * 7919 % 100000);
    return text.substr(0, size);
  }

  /// What `command` prints, given `input` as the file `in`.
  Blob through(const std::string& command, const Blob& input) const {
    write("in", input);
    const Ran ran = sh(command + " >out");
    EXPECT_EQ(ran.code, 0) << command << ran;
    return read("out");
  }

  Blob zlib_of(const Blob& plain, int level, int window) const {
    return through(fmt::format("python3 -c 'import sys, zlib; c = zlib.compressobj({}, 8, {}); "
                               "sys.stdout.buffer.write(c.compress(open(\"in\", \"rb\").read()) + "
                               "c.flush())'",
                               level, window),
                   plain);
  }

  static layout::StreamExtent measured(std::string_view word, const Blob& bytes,
                                       std::optional<std::uint64_t> stated = {},
                                       std::uint64_t limit = 1 << 24) {
    return layout::catalog().transform(word)->measure(as_bytes(bytes), stated, limit);
  }

  static Blob afresh(Compression method, const Blob& plain, const Blob& like) {
    return Blob(as_text(compress(method, as_bytes(plain), as_bytes(like))));
  }
};

struct FrameTool {
  std::string word;
  Compression method;
  std::string command;
};

const std::vector<FrameTool> frame_tools{
    {"zstd", Compression::zstd, "zstd -c in"},
    {"zstd", Compression::zstd, "cat in | zstd -c --long=28"},
    {"lz4_frame", Compression::lz4_frame, "lz4 -c in"},
    {"lz4_frame", Compression::lz4_frame, "lz4 -c -B4 -BD -BX --content-size in"}};

TEST_F(Compressors, ReadFramesWithAndWithoutAContentSize) {
  for (const auto& [word, method, command] : frame_tools) {
    for (const std::size_t size : {0, 1, 1 << 16, 300'000}) {
      SCOPED_TRACE(fmt::format("{}, {} bytes", command, size));
      const Blob plain = text_of(size);
      const Blob frame = through(command, plain);
      const Blob two = frame + frame;
      for (const auto stated : {std::optional<std::uint64_t>(), std::optional(size)}) {
        const auto extent = measured(word, two, stated);
        EXPECT_EQ(extent.end, End::reached);
        EXPECT_EQ(extent.length, frame.size());
        EXPECT_EQ(extent.plain_size, size);
      }
      Bytes made(size, 0);
      EXPECT_EQ(decompress_prefix(method, as_bytes(two), made), frame.size());
      EXPECT_TRUE(as_text(made) == plain);
      EXPECT_EQ(slack_after(method, as_bytes(frame + "xyz")), 3U);
      made.push_back(0);
      EXPECT_FALSE(decompress(method, as_bytes(two), made));
      if (size == 0) continue;
      made.truncate(size - 1);
      EXPECT_FALSE(decompress(method, as_bytes(two), made));
      EXPECT_EQ(measured(word, two, size - 1).end, End::too_large);
    }
  }
}

TEST_F(Compressors, RefuseAFrameThatIsCutOrDamaged) {
  const Blob plain = text_of(200);
  for (const auto& [word, method, command] : frame_tools) {
    const Blob frame = through(command, plain);
    for (std::size_t at = 0; at < frame.size(); ++at) {
      SCOPED_TRACE(fmt::format("{}, byte {}", command, at));
      Bytes made(plain.size(), 0);
      EXPECT_EQ(measured(word, frame.substr(0, at)).end, End::cut_short);
      EXPECT_FALSE(decompress(method, as_bytes(frame).first(at), made));
      // The frames have checksums, so only a change that means nothing can pass.
      Blob damaged = frame;
      damaged[at] ^= 0x01;
      const bool passes = decompress(method, as_bytes(damaged), made);
      EXPECT_EQ(measured(word, damaged).end == End::reached, passes);
      EXPECT_TRUE(!passes || as_text(made) == plain);
    }
    EXPECT_EQ(measured(word, blob_of("50 2A 4D 18 00 00 00 00") + frame).end, End::damaged);
  }
}

TEST_F(Compressors, GiveUpSoonAfterTheLimit) {
  for (const auto& [word, method, command] : frame_tools) {
    const auto extent = measured(word, through(command, Blob(8 << 20, '\0')), {}, 1000);
    EXPECT_EQ(extent.end, End::over_limit) << command;
    EXPECT_LE(extent.plain_size, 1U << 17) << command;
  }
}

TEST_F(Compressors, KeepZlibsWindowAndLevel) {
  const Blob plain = text_of(20'000);
  for (const auto& [level, window] : {std::pair{1, 15}, {5, 9}, {6, 10}, {9, 12}}) {
    const Blob theirs = zlib_of(plain, level, window);
    EXPECT_TRUE(afresh(Compression::zlib, plain, zlib_of("old", level, window)) == theirs) << level;
  }
  EXPECT_EQ(find_zlib_settings(Compression::zlib, as_bytes(zlib_of(plain, 6, 10)), as_bytes(plain)),
            "level 6, memLevel 8, default strategy, windowBits 10");
  // 08 1D states a window of 256 bytes. Reading a byte at a time makes zlib rely on that window.
  const Blob narrow = afresh(Compression::zlib, plain, blob_of("08 1D"));
  EXPECT_EQ(narrow.substr(0, 2), blob_of("08 1D"));
  EXPECT_TRUE(through("python3 -c 'import sys, zlib; d = zlib.decompressobj(8); "
                      "[sys.stdout.buffer.write(d.decompress(bytes([b]))) "
                      "for b in open(\"in\", \"rb\").read()]'",
                      narrow) == plain);
  EXPECT_EQ(afresh(Compression::zlib, plain, "no header").substr(0, 2), blob_of("78 DA"));
}

TEST_F(Compressors, KeepTheFlagsAndBlockSizeOfAnLz4Frame) {
  for (const char* options : {"-B4 -BD -BX --content-size", "-B5 --no-frame-crc", "-B4"}) {
    const Blob old = through(fmt::format("lz4 -c {} in", options), text_of(300'000));
    for (const std::size_t size : {5, 400'000}) {
      const Blob fresh = afresh(Compression::lz4_frame, text_of(size), old);
      EXPECT_EQ(fresh.substr(0, 6), old.substr(0, 6)) << options;
      EXPECT_TRUE(through("lz4 -dc in", fresh) == text_of(size)) << options;
    }
    EXPECT_EQ(through("lz4 -dc in", afresh(Compression::lz4_frame, "", old)), "");
  }
  EXPECT_EQ(through("lz4 -dc in", afresh(Compression::lz4_frame, "new", "")), "new");
}

TEST_F(Compressors, KeepTheFlagsAndWindowOfAZstdFrame) {
  for (const char* command : {"zstd -c --zstd=wlog=10 in", "cat in | zstd -c --no-check",
                              "zstd -c --no-content-size --zstd=wlog=11 in"}) {
    const Blob old = through(command, text_of(20'000));
    for (const std::size_t size : {0, 5, 300, 30'000, 100'000}) {
      SCOPED_TRACE(fmt::format("{}, {} bytes", command, size));
      const Blob fresh = afresh(Compression::zstd, text_of(size), old);
      // The top two bits give the width of the content size, which depends on the size.
      EXPECT_EQ(fresh[4] & 0x3F, old[4] & 0x3F);
      EXPECT_EQ((fresh[4] & 0xC0) != 0, (old[4] & 0xC0) != 0);
      EXPECT_EQ(fresh[5], old[5]);
      EXPECT_TRUE(through("zstd -dc in", fresh) == text_of(size));
    }
  }
  const Blob single = through("zstd -c --no-check in", "old");
  EXPECT_EQ(afresh(Compression::zstd, "newer", single).substr(4, 2), blob_of("20 05"));
  EXPECT_EQ(through("zstd -dc in", afresh(Compression::zstd, "new", "")), "new");
}

TEST_F(Compressors, NeedNeitherASizeNorAPlainSizeInAPage) {
  const Blob plain = text_of(5000);
  const std::map<std::string, Blob> streams{{"zstd", through("cat in | zstd -c", plain)},
                                            {"lz4_frame", through("lz4 -c in", plain)},
                                            {"zlib", zlib_of(plain, 6, 10)},
                                            {"deflate", zlib_of(plain, 6, -15)}};
  for (const auto& [word, stream] : streams) {
    const BriefFormat format(fmt::format("#Root\n0~~entry via {}~body\nnext~1~u8~last", word));
    const std::string bytes = to_hex(as_bytes(stream)) + "07";
    EXPECT_EQ(format.rows(bytes), "root {last:7}\n") << word;
    EXPECT_TRUE(as_text(format.read(bytes).root.children.at(0).source) == plain) << word;
    EXPECT_THAT(format.refusal(bytes.substr(0, 40)), HasSubstr("t.truncated")) << word;
  }
}

TEST_F(Compressors, AStreamWithNoOldOneFollowsItsNeighbour) {
  const BriefFormat format("#Root\n0~~entry via zlib~first\nnext~~entry via zlib~second");
  const Blob stream = zlib_of("text", 6, 10);
  for (const std::uint64_t index : {0, 1}) {
    Tree tree = format.read(to_hex(as_bytes(stream + stream)));
    ASSERT_EQ(tree.root.content.kept.erase({KeptKind::stream, "stream", index}), 1U);
    EXPECT_EQ(encode_blob(tree), stream + stream);
  }
}

TEST_F(Compressors, AnEditKeepsTheHeaderAndTheToolReadsIt) {
  const std::vector<std::array<std::string, 3>> cases{
      {"zstd", "zstd -c --no-check --zstd=wlog=10 in", "zstd -dc in"},
      {"lz4_frame", "lz4 -c -BX --content-size in", "lz4 -dc in"}};
  for (const auto& [word, pack, unpack] : cases) {
    write("pages/formats/t.md",
          brief_page(fmt::format("#Root\n0~4~raw[4]~magic~`\"TTTT\"`\n4~~entry via {}~body", word))
              .text);
    const Blob old = through(pack, text_of(5000));
    write("a.t", "TTTT" + old);
    tor_ok(fmt::format("export a.t --docs pages --out {}", word));
    ASSERT_EQ(sh(fmt::format("printf more >>\"$(find {} -name data.bin)\"", word)).code, 0);
    tor_ok(fmt::format("build {0} --out built-{0}", word));
    const Blob fresh = read(fmt::format("built-{}/a.t", word)).substr(4);
    EXPECT_EQ(fresh.substr(0, 6), old.substr(0, 6));
    EXPECT_TRUE(through(unpack, fresh) == text_of(5000) + "more");
  }
}

}  // namespace
}  // namespace tor::test
