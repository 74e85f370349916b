#include "index/past_fix.h"

#include <algorithm>

#include "index/records.h"

namespace dejabug {

void PastFix::compare_sides() {
  edits = telling_edits(edits_between(*before, *after));
  tweaks = fewest_tweaks(tweaks_of(*before, *after, edits));
}

std::string PastFix::serialize() const {
  ByteWriter writer;
  writer.put_array(path);
  for (const PlacedFunction* placed : {&after, &before}) {
    writer.put(*placed ? placed->start_line : 0);
    if (*placed) (*placed)->write(writer);
  }
  return compress(writer.bytes());
}

PastFix PastFix::parse(std::string_view bytes) {
  const std::string plain = decompress(bytes);
  ByteReader reader(plain);
  PastFix fix{.path = reader.get_array<std::string>()};
  for (PlacedFunction* placed : {&fix.after, &fix.before}) {
    placed->start_line = reader.get<uint32_t>();
    if (placed->start_line > 0) placed->function = std::make_shared<Function>(Function::read(reader));
  }
  if (!fix.after) throw Damaged("a stored fix has no code");
  if (fix.before) fix.compare_sides();
  return fix;
}

std::vector<Edit> telling_edits(const std::vector<Edit>& edits) {
  std::vector<Edit> telling;
  std::ranges::copy_if(edits, std::back_inserter(telling), &Edit::matters);
  return telling.empty() ? edits : telling;
}

}  // namespace dejabug
