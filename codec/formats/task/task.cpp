#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/core/finding_log.hpp"
#include "codec/core/probe.hpp"
#include "codec/formats/pakd/padding.hpp"
#include "codec/formats/task/flags.hpp"
#include "codec/layout/named_fields.hpp"

namespace tor::task {

namespace rule {
constexpr Rule magic = "task.magic";
constexpr Rule offset = "task.offset";
constexpr Rule opcode = "task.opcode";
constexpr Rule truncated = "task.truncated";
}  // namespace rule

const FormatInfo& info();

namespace {

constexpr std::string_view filler = "\xFF\xFF";
constexpr std::size_t longest_tail = 15;

/// Shared bodies become rows once for each task, so a small entry could stand for a vast table.
constexpr std::size_t most_sharing = 32;

/// Ids are a column that invk shares, and the tail and the bodies are read as runs of FF.
struct Header : NamedFields {
  RecordField magic = constant("magic");
  RecordField count = field("count", {"u16"});
  RecordField padding = constant("padding", {.usually = true});
  RecordField ids = field("ids", {"u16[]", "2 × count"});
  RecordField id_padding =
      constant("id_padding", {.type = "raw[2]", .size = "2 if count is odd", .usually = true});
  RecordField offsets = array("offsets", count);
  RecordField body_end =
      constant("terminator", {.type = "raw[2]", .offset = "after each body", .bytes = terminator});
};

void read_filler(Decoder& in, const RecordField& field, std::size_t count) {
  if (starts_with(in.rest(), field.constant)) {
    field.read_bytes(in, Use::derived);
  } else {
    in.note(field.name, field.size, count);
  }
}

void write_filler(Encoder& out, const RecordField& field, std::size_t count) {
  const std::optional<ByteSpan> kept = out.note(field.name, count);
  out.bytes(kept ? *kept : as_bytes(field.constant), kept ? Use::carried : Use::derived);
}

/// Up to 15 FF bytes. In an entry with no tasks the first two are stock, and the note only says
/// that they are there.
void read_tail(Decoder& in, bool empty) {
  const std::size_t length = in.offset();
  const std::string_view rest = as_text(in.rest()).substr(0, longest_tail);
  const std::string_view tail = rest.substr(0, rest.find_first_not_of('\xFF'));
  if (empty && tail.starts_with(filler)) {
    in.bytes("empty_marker", filler.size(), Use::derived);
  } else if (empty) {
    in.remark("layout", "not in stock layout; a second FF FF should follow a count of 0");
  }
  in.bytes("tail", length + tail.size() - in.offset(), Use::carried);
  if (!tail.empty()) in.keep_note("tail", as_bytes(tail), length);
}

bool is_empty_marker(const Header& header, std::string_view note, const Kept& kept) {
  return note == "tail" && kept.length == header.size() && as_text(kept.bytes) == filler;
}

void write_tail(Encoder& out, const Header& header, bool empty) {
  const Content& content = out.content();
  const auto kept = content.kept.find({KeptKind::note, "tail"});
  const bool marked = kept != content.kept.end() && is_empty_marker(header, "tail", kept->second);
  ByteSpan tail = marked ? ByteSpan() : out.movable_note("tail", out.size()).value_or(ByteSpan());
  const bool in_tail = starts_with(tail, filler);
  if (empty && (marked || in_tail || content.had_rows || out.normalizing())) {
    out.bytes(filler, Use::derived);
    if (in_tail) tail = tail.subspan(filler.size());
  }
  out.bytes(tail, Use::carried);
}

class Task final : public Format {
 public:
  explicit Task(const Spec& spec)
      : Format(task::info()),
        header_(named_fields<Header>(spec, "task", "Header")),
        instructions_(spec, rule::opcode),
        rows_(add_schema({.name = "task",
                          .file = "rows",
                          .columns = instructions_.columns({}),
                          .key = {column::id},
                          .unit = "task"})) {}

  Match recognise(const Candidate& candidate) const override {
    return has_magic(candidate.prefix, header_.magic.constant) ? Match::by_content : Match::no;
  }

  std::size_t decode(Decoder& in) const override {
    if (!read_tasks(in, /*scattered=*/false)) {
      in.restart();
      read_tasks(in, /*scattered=*/true);
    }
    return in.offset();
  }

  void encode(Encoder& out) const override {
    const Table& rows = out.table(rows_);
    Writer bodies;
    std::vector<Cell> ids;
    std::vector<std::size_t> starts{0};
    for (std::size_t row = 0, end = rows.size(); row < end;) {
      if (ids.size() == 0xFFFF) rows.reject(row, "id", "an entry holds at most 65535 tasks");
      ids.push_back(rows[row][column::id]);
      row = instructions_.write_body(bodies, rows, row);
      starts.push_back(bodies.size());
    }
    std::vector<ByteSpan> pieces;
    pieces.reserve(ids.size());
    for (std::size_t at = 0; at < ids.size(); ++at) {
      pieces.push_back(ByteSpan(bodies.buffer()).subspan(starts[at], starts[at + 1] - starts[at]));
    }

    header_.magic.write_constant(out);
    header_.count.write(out, ids.size(), Use::derived);
    out.describes_layout(header_.padding.name);
    out.describes_layout(header_.id_padding.name);
    write_filler(out, header_.padding, ids.size());
    for (const Cell id : ids) header_.ids.write(out, id, Use::typed);
    if (ids.size() % 2 != 0) write_filler(out, header_.id_padding, ids.size());
    const std::size_t table = out.size();
    out.zeros(header_.offsets.size * ids.size());
    auto placed = out.place("bodies", pieces, [&](std::size_t piece, std::size_t at) {
      return at + terminator.size() < pieces[piece].size() ? Use::typed : Use::derived;
    });
    const Use offsets = placed ? Use::carried : Use::derived;
    if (placed) {
      starts = std::move(*placed);
    } else {
      for (std::size_t& start : starts) start += out.size();
      out.append(bodies);
      write_tail(out, header_, ids.empty());
    }
    for (std::size_t at = 0; at < ids.size(); ++at) {
      header_.offsets.patch(out, table + header_.offsets.size * at, starts[at], offsets);
    }
  }

  bool is_stock(std::string_view note, const Kept& kept) const override {
    return is_empty_marker(header_, note, kept);
  }

  std::optional<Bytes> probe(Rule broken, const Node& node) const override {
    if (broken == rule::magic) return with_flipped(node, "magic");
    if (broken == rule::offset) return with_field(node, "offsets", 0);
    if (broken == rule::opcode) return with_field(node, "op", instructions_.unused_opcode());
    // Cut inside the first body's terminator, which is reached before any later offset is judged.
    const std::optional<Range> end = find_range(node, "terminator");
    return cut_to(node, end ? end->offset + 1 : header_.size() - 1);
  }

  std::vector<Finding> lint(const Surroundings& around) const override {
    Findings findings(around);
    std::vector<bool> seen(0x10000);
    FlagLint flags(around, findings);
    for_each_body(*main_table(around.node), [&](const Body& body) {
      const auto place = [&] { return fmt::format("id {}", body.id()); };
      if (seen[body.id()]) {
        findings.warn("task.repeated_id", place, [] { return "an earlier task has the same id"; });
      }
      seen[body.id()] = true;
      flags.check(body, place);
      for (std::size_t step = 0; step < body.size(); ++step) {
        const Opcode* opcode = instructions_.find(body.get(step, column::op));
        if (opcode == nullptr || opcode->kind == OpcodeKind::action) continue;
        findings.warn("task.test_in_task", place,
                      [&] { return opcode->name + " belongs in a condition, not in a task"; });
        break;
      }
    });
    return findings.finish();
  }

  MergeRules merge_rules(const Schema& /*schema*/) const override { return {.by_key = true}; }

  std::vector<std::string> view(const Surroundings& around) const override {
    std::vector<std::string> lines;
    if (const Table* rows = main_table(around.node)) {
      for_each_body(*rows, [&](const Body& body) {
        lines.push_back(fmt::format("task {}: {}", body.id(), body.listing()));
      });
    }
    return lines;
  }

 private:
  /// Unless `scattered`, gives up at a body that does not follow the one before.
  bool read_tasks(Decoder& in, bool scattered) const {
    in.under("Header");
    header_.magic.expect(in, rule::magic);
    const std::size_t count = header_.count.read(in, Use::derived);
    read_filler(in, header_.padding, count);
    in.need("ids", count, header_.ids.size + header_.offsets.size);
    std::vector<Cell> ids(count);
    for (Cell& id : ids) id = static_cast<Cell>(header_.ids.read(in));
    if (count % 2 != 0) read_filler(in, header_.id_padding, count);
    const std::size_t table = in.offset();
    const std::size_t start = table + header_.offsets.size * count;
    std::vector<Extent> bodies(count);
    for (Extent& body : bodies)
      body.offset = header_.offsets.read(in, scattered ? Use::carried : Use::derived);

    in.under({});
    if (scattered) in.allow_rereading();
    Table& rows = in.add_table(rows_);
    std::size_t end = length_without_zeros(in.all());
    std::size_t total = 0;
    std::vector<OpcodeRanges> met;
    for (std::size_t at = 0; at < count; ++at) {
      Extent& body = bodies[at];
      if (!scattered && body.offset != in.offset()) return false;
      if (body.offset < start || body.offset > in.all().size()) {
        Decoder::refuse(table + header_.offsets.size * at, "offsets", rule::offset,
                        fmt::format("expected task {} between {} and {}, found it at {}", ids[at],
                                    start, in.all().size(), body.offset));
      }
      in.seek(body.offset);
      const auto child = static_cast<Cell>(at);
      if (instructions_.read_body(in, rows, std::nullopt, child, ids[at], met) == 0) {
        rows.add_row({child, ids[at], 0, {}, {}, {}, {}, {}});
      }
      body.size = in.offset() - body.offset;
      end = std::max(end, in.offset());
      total += body.size;
      if (total > most_sharing * in.all().size()) {
        Decoder::refuse(table + header_.offsets.size * at, "offsets", rule::offset,
                        fmt::format("expected shared bodies of at most {} times the entry's size "
                                    "in all, found more",
                                    most_sharing));
      }
    }
    if (scattered) {
      in.note_placement("bodies", bodies, start, end);
      in.remark("layout", "not in stock layout; read by its offsets");
    } else {
      read_tail(in, count == 0);
    }
    return true;
  }

  Header header_;
  InstructionSet instructions_;
  const Schema& rows_;
};

}  // namespace

const FormatInfo& info() {
  static const FormatInfo info{.name = "task",
                               .rules = {rule::magic, rule::offset, rule::opcode, rule::truncated},
                               .truncated = rule::truncated,
                               .tables = {InstructionSet::table_kind()},
                               .load = load_format<Task>,
                               .padded_to = pakd::alignment};
  return info;
}

}  // namespace tor::task
