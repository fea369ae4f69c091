#include "tests/fuzz/targets.hpp"

#include <set>

#include "codec/base/text.hpp"
#include "codec/codec.hpp"
#include "codec/core/probe.hpp"
#include "fixtures/generator/fixture_set.hpp"
#include "harness/diff/diff.hpp"
#include "harness/store/build_file.hpp"
#include "harness/store/export_folder.hpp"
#include "harness/store/golden/record.hpp"
#include "harness/store/hex_file.hpp"
#include "harness/store/source_lock.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "tests/fuzz/generated_page.hpp"
#include "tests/fuzz/model.hpp"
#include "tests/fuzz/stored.hpp"

namespace tor::fuzz {
namespace {

const Registry& built_in() {
  static const Registry registry;
  return registry;
}

void require(bool holds, const char* broken_promise) {
  if (!holds) throw std::logic_error(broken_promise);
}

struct Fixture {
  DecodeOptions options;
  Loaded loaded;
};

const std::map<std::string, Fixture, std::less<>>& decoded_fixtures() {
  static const auto all = [] {
    std::map<std::string, Fixture, std::less<>> made;
    for (const auto& [name, bytes] : fixtures::all().files) {
      Fixture& fixture = made[name];
      if (const auto given = fixtures::all().options.find(name);
          given != fixtures::all().options.end()) {
        fixture.options.settings.insert(given->second.begin(), given->second.end());
      }
      fixture.loaded.sha256 = sha256(bytes);
      fixture.loaded.tree = decode(built_in(), name, as_bytes(bytes), fixture.options);
    }
    return made;
  }();
  return all;
}

void for_each_entry(std::string_view format,
                    const std::function<void(const std::string&, const Node&)>& visit) {
  for (const auto& fixture : decoded_fixtures()) {
    walk(fixture.second.loaded.tree->root, [&](const Node& node, const Node*) {
      if (node.format->name() == format) visit(fixture.first, node);
    });
  }
}

void check_tree(const Registry& registry, const std::string& name, const Tree& tree,
                const DecodeOptions& options) {
  lint(tree.root, Neighbours());
  walk_surroundings(tree.root, Neighbours(),
                    [](const Surroundings& around) { around.node.format->view(around); });
  if (tree.root.holds_refusal()) return;
  const std::optional<Bytes> rebuilt = encode(tree.root);
  require(rebuilt && same_bytes(*rebuilt, tree.root.source), "accepted, but not rebuilt exactly");
  const CheckedBuild built = build_file(Stored(tree.root).import(registry, name), options, false);
  require(built.bytes && same_bytes(*built.bytes, tree.root.source),
          "not rebuilt exactly from its text");
}

/// The input is the path of a file on its first line, which some formats look at, then the entry.
void run_format(const std::string& format, std::string_view input) {
  const std::string name(take_line(input));
  Node guide{.format = built_in().find(format)};
  const Node* example = nullptr;
  for_each_entry(format, [&](const std::string& file, const Node& node) {
    if (node.refusals.empty() && (example == nullptr || file == name)) example = &node;
  });
  guide.content.settings = example->content.settings;
  const Bytes bytes(as_bytes(input));
  const bool odd = input.size() % 2 != 0;
  DecodeOptions options{.limits = fuzz_limits, .ranges = odd, .guide = &guide};
  if (name.size() % 2 != 0) options.settings["tolerant"] = "true";
  const Tree tree = decode(built_in(), name, bytes, options);
  check_tree(built_in(), name, tree, options);
  if (tree.root.holds_refusal()) return;
  const std::vector<Rule>& rules = guide.format->compiled_info().rules;
  if (options.ranges)
    run_probe(built_in(), name, tree.root, rules[input.size() / 2 % rules.size()], options);
  const Tree other = decode(built_in(), name, example->source, options);
  require(explain_files(built_in(), options, name, other.root, tree.root).empty() ==
              same_bytes(example->source, bytes),
          "a diff does not agree with the bytes");
}

/// The input is the name of a fixture, then for rows the path of a part, then the edited text.
void run_export(bool rows, std::string_view input) {
  const auto fixture = decoded_fixtures().find(take_line(input));
  if (fixture == decoded_fixtures().end()) return;
  Stored stored(fixture->second.loaded.tree->root);
  try {
    if (rows) {
      Bytes& part = stored.parts[std::string(take_line(input))];
      part = Bytes(as_bytes(input));
    } else {
      const Json manifest = Json::parse(input);
      read_manifest(manifest, "folder");
      stored.layers = manifest["layers"];
    }
    const DecodeOptions options{.settings = fixture->second.options.settings,
                                .limits = fuzz_limits};
    const CheckedBuild built =
        build_file(stored.import(built_in(), fixture->first), options, input.size() % 5 == 0);
    require(built.bytes.has_value() == built.problems.empty(), "a build failed without saying why");
    if (built.decoded) check_tree(built_in(), fixture->first, *built.decoded, options);
  } catch (const Json::Error&) {
    return;
  } catch (const Failure&) {
    return;
  }
}

void run_goldens(std::string_view input) {
  const Bytes text(as_bytes(input));
  if (const auto bytes = read_hex_file(pieces_of(text), 1 << 20))
    require(bytes->size() <= 1 << 20, "hex passes its bound");
  try {
    if (!input.starts_with('{')) {
      const Lock lock = parse_lock(text, "lock");
      require(parse_lock(Bytes(as_bytes(lock_text(lock))), "lock") == lock,
              "a lock does not survive");
    } else {
      records_text(parse_records(text, "records"));
    }
  } catch (const Failure&) {
    return;
  }
}

/// Loads one format from its own pages, and returns their tables. Throws PageError.
std::string load_alone(const FormatInfo& format, std::string_view text) {
  std::vector<PageText> pages = built_in_pages();
  std::erase_if(pages, [&](const PageText& page) {
    return page.name != format.name && std::ranges::count(format.other_pages, page.name) == 0;
  });
  std::vector<TableKind> kinds;
  for (const FormatInfo* other : built_in_formats())
    kinds.insert(kinds.end(), other->tables.begin(), other->tables.end());
  const std::string name(format.name);
  std::vector<std::string_view> coded = format.other_pages;
  if (format.load != nullptr) coded.push_back(format.name);
  Spec spec(pages, {{name, name, std::string(text)}}, kinds, coded);
  load_page_formats(spec);
  if (format.load != nullptr) format.load(spec);
  return spec.codec_tables(name);
}

/// The input is the name of a page, then its text.
void run_page(std::string_view input) {
  const std::string page(take_line(input));
  const Format* format = built_in().find(page);
  if (format == nullptr || format == &raw_format()) return;
  std::string copy;
  try {
    copy = load_alone(format->info(), input);
  } catch (const PageError&) {
    return;
  }
  // A whole registry reads every page again, so it is made only for tables that are new.
  static std::set<std::string> tried_tables;
  if (!tried_tables.insert(sha256(page + copy)).second) return;
  require(load_alone(format->info(), copy) == copy, "a copy of the tables differs");
  std::optional<Registry> registry;
  try {
    registry.emplace(std::vector<PageText>{{page, page, std::string(input)}});
  } catch (const PageError&) {
    return;
  }
  std::size_t tried = 0;
  for_each_entry(page, [&](const std::string& name, const Node& node) {
    if (!node.refusals.empty() || ++tried > 2) return;
    const DecodeOptions options{.limits = fuzz_limits, .guide = &node};
    check_tree(*registry, name, decode(*registry, name, node.source, options), options);
  });
}

/// A row that is dropped or doubled gives a file that reads back, or a reason why not.
void check_edits(const Registry& registry, const std::string& name, const Node& root,
                 const DecodeOptions& options) {
  Stored stored(root);
  for (auto& [path, part] : stored.parts) {
    if (!path.ends_with(".jsonl") || part.empty()) continue;
    const std::string whole(as_text(part));
    const std::size_t second = whole.find('\n') + 1;
    for (const std::string& edited : {whole.substr(second), whole + whole.substr(0, second)}) {
      part = Bytes(as_bytes(edited));
      const auto built = build_file(stored.import(registry, name), options, false);
      require(built.bytes.has_value() == built.problems.empty(),
              "a build failed without saying why");
      if (built.decoded) check_tree(registry, name, *built.decoded, options);
    }
    part = Bytes(as_bytes(whole));
  }
}

/// The input is a page of a new format, then a NUL, then an entry.
void run_layout(std::string_view input) {
  const std::size_t end = input.find('\0');
  const Registry* registry = end == input.npos ? nullptr : registry_with(input.substr(0, end));
  if (registry == nullptr) return;
  const Bytes bytes(as_bytes(input.substr(end + 1)));
  const Node guide{.format = registry->find(generated_name)};
  const DecodeOptions options{
      .limits = fuzz_limits, .ranges = bytes.size() % 2 != 0, .guide = &guide};
  const std::string name = "made.bin";
  const Tree tree = decode(*registry, name, bytes, options);
  check_tree(*registry, name, tree, options);
  if (tree.root.holds_refusal()) return;
  const std::vector<Rule>& rules = guide.format->compiled_info().rules;
  if (options.ranges)
    run_probe(*registry, name, tree.root, rules[bytes.size() / 2 % rules.size()], options);
  check_edits(*registry, name, tree.root, {.limits = fuzz_limits});
}

std::vector<std::string> layout_seeds() {
  constexpr std::size_t wanted = 20;
  std::vector<std::string> all;
  for (fixtures::Random random(13); all.size() < wanted;) {
    const std::string page = generate_page(random);
    if (const Registry* registry = registry_with(page))
      all.push_back(page + '\0' + search_entry(*registry, random));
  }
  for (fixtures::Random random(13); all.size() < 3 * wanted;) {
    const model::Page page = model::compose_page(random);
    model::Row values;
    const model::Written file = model::write(page, values, random, true);
    if (file.fault.empty()) all.push_back(page.text + '\0' + file.bytes);
  }
  for (const PageText& page : built_in_pages()) {
    if (std::ranges::count(built_in().spec().format_pages(), page.name) == 0) continue;
    const std::string tables = built_in().spec().codec_tables(page.name);
    // One that takes a table from another page is left to its own target.
    if (registry_with(tables) == nullptr) continue;
    for_each_entry(page.name, [&](const std::string&, const Node& node) {
      all.push_back(tables + '\0' + std::string(as_text(node.source)));
    });
  }
  return all;
}

}  // namespace

std::vector<std::string> targets() {
  std::vector<std::string> names = built_in().names();
  names.insert(names.end(), {"rows", "manifest", "goldens", "pages", "layouts"});
  return names;
}

std::vector<std::string> seeds(const std::string& target) {
  if (target == "layouts") return layout_seeds();
  std::vector<std::string> all;
  const auto add = [&](const std::string& head, ByteSpan bytes) {
    all.push_back(head + std::string(as_text(bytes)));
  };
  for_each_entry(target,
                 [&](const std::string& name, const Node& node) { add(name + '\n', node.source); });
  for (const PageText& page : built_in_pages()) {
    if (target != "pages") break;
    // This throws if a format needs a page that it does not declare, and so could not be fuzzed.
    load_alone(built_in().find(page.name)->info(), page.text);
    add(page.name + '\n', as_bytes(page.text));
    add(page.name + '\n', as_bytes(built_in().spec().codec_tables(page.name)));
  }
  for (const auto& [name, fixture] : decoded_fixtures()) {
    const Node& root = fixture.loaded.tree->root;
    if (target == "goldens") {
      add("",
          as_bytes(lock_text({{name, fixture.loaded.sha256}, {"a\\b\n", fixture.loaded.sha256}})));
      add("", as_bytes(records_text({{name, record_of(fixture.loaded, fixture.options)}})));
      add("", as_bytes(to_hex(root.source.first(std::min<std::size_t>(root.source.size(), 32))) +
                       " x2\n"));
    }
    if ((target != "rows" && target != "manifest") || root.holds_refusal()) continue;
    // One disc image would take as long as a hundred other inputs.
    if (root.innermost().length > 1 << 18) continue;
    const Stored stored(root);
    for (const auto& [path, bytes] : stored.parts) {
      if (target == "rows" && bytes.size() < 1 << 16) add(name + '\n' + path + '\n', bytes);
    }
    if (target == "rows") continue;
    add(name + '\n',
        as_bytes(
            R"({"format_version":2,"source":{"path":"a","size":1,"sha256":""},"options":{},"tables":{},)"
            R"("location":"","findings":"","over":null,"members":[],"layers":)" +
            stored.layers.dump() + '}'));
  }
  return all;
}

void run(const std::string& target, std::string_view input) {
  if (target == "rows" || target == "manifest") return run_export(target == "rows", input);
  if (target == "goldens") return run_goldens(input);
  if (target == "pages") return run_page(input);
  if (target == "layouts") return run_layout(input);
  run_format(target, input);
}

}  // namespace tor::fuzz
