#pragma once

#include "harness/jobs/report/model.hpp"

namespace tor::report {

Json json_of(const About& about);
Json json_of(const Results& results);
Json json_of(const Provenance& provenance);
Json json_of(const NamedList<std::string>& texts);
Json json_of(const NamedList<ByteMaps>& maps);

/// What lies beside `about` and the results: the code's hashes, the forms' hashes and the byte
/// maps.
Json additions_of(const Report& report);

// These throw Json::Error.
void read_additions(const Json& json, Report& report);
About read_about(const Json& json);
Results read_results(const Json& json);

/// The JSON of results without its wording and game content, which no comparison looks at.
Json comparable(Json results);

}  // namespace tor::report
