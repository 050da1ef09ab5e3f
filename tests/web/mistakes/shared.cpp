#include <sluice/web/shared.hpp>

int main() {
  const sluice::Shared<int> number;
#if defined(SHARED_UPDATE_BY_VALUE)
  number.update([](int value) { return ++value; });
#elif defined(SHARED_READ_CHANGES)
  number.read([](int& value) { ++value; });
#elif defined(SHARED_POINTER_ESCAPES)
  number.read([](const int& value) { return &value; });
#endif
}
