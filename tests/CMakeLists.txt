pkg_check_modules(TESTING REQUIRED IMPORTED_TARGET cmocka vterm)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC permscope_tui PkgConfig::TESTING util)
target_compile_definitions(test_support PUBLIC
  PERMSCOPE_BINARY="${PROJECT_BINARY_DIR}/permscope"
  MOCK_OPT="${CMAKE_CURRENT_BINARY_DIR}/mock_opt"
  PERMSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(mock_opt tools/mock_opt.c)
target_link_libraries(mock_opt PRIVATE permscope_core)
add_dependencies(test_support mock_opt)

# tests/core/base/test_text.c is the program and the test core_base_test_text.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "\\.c$" "" name ${source})
  string(REPLACE "/" "_" name ${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()
# It forks 200 times, and each fork maps all the freed memory that ASan holds back.
set_tests_properties(store_test_durability PROPERTIES ENVIRONMENT ASAN_OPTIONS=quarantine_size_mb=4)

# tests/bench/bench_transpose.c is the program bench_transpose, which scripts/bench runs.
file(GLOB bench_sources CONFIGURE_DEPENDS bench/bench_*.c)
add_custom_target(benchmarks)
foreach(source IN LISTS bench_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(benchmarks ${name})
endforeach()

foreach(name screenshot print_specimens)
  add_executable(${name} tools/${name}.c)
  target_link_libraries(${name} PRIVATE test_support)
endforeach()

# scripts/fuzz links each of these with libFuzzer. Here each is a test that runs on its seeds.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/fuzz_*.c)
foreach(source IN LISTS fuzz_sources)
  get_filename_component(name ${source} NAME_WE)
  string(REPLACE "fuzz_" "" target ${name})
  add_executable(${name} ${source} fuzz/run_seeds.c)
  target_link_libraries(${name} PRIVATE permscope_core)
  add_test(NAME ${name}_seeds COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/write-seeds ${target}
           $<TARGET_FILE:permscope> seeds-${target})
  add_test(NAME ${name} COMMAND ${name} seeds-${target})
  set_tests_properties(${name}_seeds PROPERTIES FIXTURES_SETUP ${name})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED ${name})
endforeach()
