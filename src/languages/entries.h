// The language table. Adding a language takes a file like the others here, its line in table.cpp, its grammar
// in cmake/TreeSitter.cmake and a fixture in tests/fixtures. No other code knows a language.
#pragma once

#include "languages/language.h"

namespace dejabug::entries {

constexpr Quote kOneLineString{"\"", "\"", Quote::OneLine};
constexpr Quote kLongString{"\"", "\"", Quote::ManyLines};
constexpr Quote kApostrophes{"'", "'", Quote::OneLine};
constexpr Quote kCharacter{"'", "'", Quote::Character};
constexpr Quote kTextBlock{R"(""")", R"(""")", Quote::ManyLines};
constexpr Quote kRawBlock{R"(""")", R"(""")", Quote::Raw};

Language c();
Language c_sharp();
Language cpp();
Language go();
Language java();
Language javascript();
Language kotlin();
Language lua();
Language php();
Language python();
Language ruby();
Language rust();
Language scala();
Language swift();
Language tsx();
Language typescript();
Language vue();

}  // namespace dejabug::entries
