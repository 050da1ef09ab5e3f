sluice_add_tests(json SOURCES *_test.cpp LIBRARIES sluice::json)

sluice_add_compile_failure(misuse.cpp JSON_UNWRITABLE "JSON cannot write this type")
sluice_add_compile_failure(misuse.cpp JSON_UNREADABLE "JSON cannot read this type")
sluice_add_compile_failure(misuse.cpp JSON_CLASHING_NAMES "needs a name of its own")
sluice_add_compile_failure(misuse.cpp JSON_OMITTED_NON_OPTIONAL "applies only to a std::optional")
