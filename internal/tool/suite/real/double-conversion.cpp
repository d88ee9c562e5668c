// Read a number from each line. Write it in three forms, and read the shortest back.
#include <cstdio>
#include <cstring>

#include "double-conversion/double-conversion.h"

using namespace double_conversion;

int main() {
  const StringToDoubleConverter reader(StringToDoubleConverter::NO_FLAGS, 0, 0, nullptr, nullptr);
  const DoubleToStringConverter &writer = DoubleToStringConverter::EcmaScriptConverter();
  unsigned long letters = 0;
  for (char line[100]; fgets(line, sizeof line, stdin);) {
    int used = 0;
    const double number = reader.StringToDouble(line, static_cast<int>(strlen(line)) - 1, &used);
    char text[400];
    StringBuilder builder(text, sizeof text);
    writer.ToShortest(number, &builder);
    if (reader.StringToDouble(text, builder.position(), &used) != number)
      return 1;
    writer.ToPrecision(number, 19, &builder);
    writer.ToFixed(number, 6, &builder);
    letters = letters * 31 + builder.position() + text[builder.position() - 1];
  }
  printf("%lx\n", letters);
}
