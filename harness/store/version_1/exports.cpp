#include "harness/store/version_1/exports.hpp"

#include <utility>

#include "harness/support/hash.hpp"
#include "harness/support/identity.hpp"

namespace tor::version_1 {

Json with_defaults(Json object, const Json::Object& defaults) {
  if (!object.is_object()) object.fail("expected an object");
  for (const auto& [key, value] : defaults) {
    if (object.find(key) == nullptr) object.set(key, value);
  }
  return object;
}

Json converted_manifest(Json manifest) {
  if (manifest["format_version"].integer() != 1) return manifest;
  Json::Array layers;
  for (const Json& layer : manifest["layers"].array()) layers.push_back(converted_layer(layer));
  manifest.set("format_version", 2);
  // An empty list keeps its line, for the error that it will cause.
  if (!layers.empty()) manifest.set("layers", std::move(layers));
  return with_defaults(std::move(manifest), {{"over", Json()}, {"members", Json::Array()}});
}

Json converted_layer(const Json& layer) {
  // Converted layers take memory, so a long list of anything else must stop at its first item.
  layer["format"].string();
  return with_defaults(
      layer, {{"settings", Json::Object()}, {"tables", Json::Array()}, {"kept", Json::Array()}});
}

std::string location_as_typed(const fs::path& source) {
  return sha256(path_text(resolved(source))).substr(0, 16);
}

}  // namespace tor::version_1
