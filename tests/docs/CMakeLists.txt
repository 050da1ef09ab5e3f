sluice_add_script_test(docs-samples samples.py)
sluice_add_script_test(docs-pages pages_test.py)
sluice_add_script_test(docs-charts ../bench/chart.py --check)
# GCC 12 leaves out the samples that are coroutines, so the clang build takes those pages.
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  sluice_add_script_test(docs-coroutine-samples samples.py --coroutines LABEL coroutines)
endif()
