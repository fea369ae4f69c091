#include "harness/jobs/golden/earlier_reading.hpp"

namespace tor {
namespace {

bool holds_only_bytes(const Schema& schema) {
  return std::ranges::all_of(schema.columns, [](const Column& column) {
    return column.role == Role::position || column.type == Type::bytes;
  });
}

/// Makes the tree of formats and settings that decodes a source as its golden was.
class GuideMaker {
 public:
  GuideMaker(const Registry& registry, const std::string& name, const FileRecord& golden,
             const DecodeOptions& options)
      : registry_(registry), name_(name), golden_(golden.index()), options_(options) {}

  /// `guide` already has the name that the golden gives to `now`.
  void fill(Node& guide, const Node& now) {
    const auto found = golden_.find({guide.entry, guide.layer});
    const LayerRecord* golden = found != golden_.end() ? found->second : nullptr;
    if (golden != nullptr && golden->format != now.format->name()) {
      if (golden->format == raw_format().name() && !now.holds_refusal()) {
        guide.format = &raw_format();
        now_decoded.push_back(now.entry);
        return;
      }
      if (was_only_its_first_entry(*golden, now)) {
        now_decoded.push_back(now.entry);
        fill(guide, now.children.front());
        return;
      }
    }
    guide.format = now.format;
    guide.content.settings = now.content.settings;
    guide.refusals = now.refusals;
    if (golden != nullptr && golden->format == now.format->name()) {
      if (std::optional<Settings> untyped = untyped_settings(*golden, now)) {
        guide.content.settings = std::move(*untyped);
        now_decoded.push_back(now.entry);
      }
    }
    for (const Node& child : now.children) fill(guide.add_child(*child.format, child.index), child);
  }

  std::vector<std::string> now_decoded;

 private:
  /// Whether the golden could have read a container as its first entry, and a trailer.
  static bool was_only_its_first_entry(const LayerRecord& golden, const Node& now) {
    if (now.children.empty() || !now.refusals.empty()) return false;
    const Node& first = now.children.front();
    return first.format->name() == golden.format && first.source.data() == now.source.data() &&
           std::none_of(now.children.begin() + 1, now.children.end(),
                        std::mem_fn(&Node::holds_refusal));
  }

  /// Where a setting chooses the table of an entry's rows: the settings that give the golden's
  /// tables, if those held no typed byte.
  std::optional<Settings> untyped_settings(const LayerRecord& golden, const Node& now) {
    if (!now.refusals.empty() || now.tally.typed == 0) return std::nullopt;
    for (const auto& [option, value] : now.content.settings) {
      if (now.content.find(value) == nullptr) continue;
      if (names_hash(now.content, hashes_) == golden.names) break;
      for (const Schema& schema : now.format->schemas()) {
        if (!holds_only_bytes(schema)) continue;
        Node alone{.format = now.format};
        alone.content.settings[option] = schema.name;
        DecodeOptions guided = options_;
        guided.guide = &alone;
        const Tree tree = decode(registry_, name_, now.source, guided);
        if (tree.root.tally.typed == 0 && names_hash(tree.root.content, hashes_) == golden.names) {
          return alone.content.settings;
        }
      }
    }
    return std::nullopt;
  }

  const Registry& registry_;
  const std::string& name_;
  std::map<std::pair<std::string, std::size_t>, const LayerRecord*> golden_;
  const DecodeOptions& options_;
  SchemaHashes hashes_;
};

/// A guided decode does not ask for the entries that the pages require, so it would lack the
/// refusals for their absence.
void copy_refusals(const Node& guide, Node& node) {
  if (!guide.refusals.empty()) node.refusals = guide.refusals;
  for (std::size_t at = 0; at < std::min(guide.children.size(), node.children.size()); ++at) {
    copy_refusals(guide.children[at], node.children[at]);
  }
}

}  // namespace

std::optional<EarlierReading> read_as_earlier(const Registry& registry, const std::string& name,
                                              const Node& now, const FileRecord& golden,
                                              DecodeOptions options) {
  GuideMaker maker(registry, name, golden, options);
  Node guide;
  maker.fill(guide, now);
  if (maker.now_decoded.empty()) return std::nullopt;
  options.guide = &guide;
  Tree tree = decode(registry, name, now.source, options);
  copy_refusals(guide, tree.root);
  return EarlierReading{std::move(tree), std::move(maker.now_decoded)};
}

}  // namespace tor
