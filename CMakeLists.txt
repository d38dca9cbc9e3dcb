cmake_minimum_required(VERSION 3.16)
project(permscope VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A terminal debugger for transpose rewrites in MLIR")

include(CMakeDependentOption)
option(PERMSCOPE_TESTS "Build the tests, which need cmocka and libvterm" OFF)
# Every test program would repeat the whole optimisation, so tests turn it off.
cmake_dependent_option(PERMSCOPE_LTO "Optimise a Release build at link time" ON
                       "NOT PERMSCOPE_TESTS" OFF)
option(PERMSCOPE_WERROR "Treat warnings as errors" OFF)
option(PERMSCOPE_SANITIZE "Build with ASan and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE PERMSCOPE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wvla
                    -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wwrite-strings)
if(PERMSCOPE_WERROR)
  add_compile_options(-Werror)
endif()
if(PERMSCOPE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1 -O1)
  add_link_options(-fsanitize=address,undefined)
endif()
if(PERMSCOPE_LTO)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(XXHASH REQUIRED libxxhash)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
# Loading one more shared library takes a twentieth of a short run.
find_library(JANSSON_ARCHIVE libjansson.a HINTS ${JANSSON_LIBRARY_DIRS})
if(JANSSON_ARCHIVE)
  set_property(TARGET PkgConfig::JANSSON PROPERTY INTERFACE_LINK_LIBRARIES ${JANSSON_ARCHIVE})
endif()
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(TERMINAL REQUIRED IMPORTED_TARGET ncursesw libedit)

file(GLOB_RECURSE rule_files CONFIGURE_DEPENDS share/rules/*.rules)
add_custom_command(OUTPUT builtin_rule_files.c DEPENDS ${rule_files} scripts/embed-rules.cmake
                   COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/share/rules
                           -DOUTPUT=builtin_rule_files.c
                           -P ${PROJECT_SOURCE_DIR}/scripts/embed-rules.cmake)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.c)
add_library(permscope_core STATIC ${core_sources} builtin_rule_files.c)
target_include_directories(permscope_core PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(permscope_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
target_link_libraries(permscope_core PUBLIC PkgConfig::JANSSON m)

file(GLOB_RECURSE store_sources CONFIGURE_DEPENDS store/*.c)
add_library(permscope_store STATIC ${store_sources})
target_link_libraries(permscope_store PUBLIC permscope_core PkgConfig::SQLITE)

file(GLOB_RECURSE tui_sources CONFIGURE_DEPENDS tui/*.c)
list(REMOVE_ITEM tui_sources ${PROJECT_SOURCE_DIR}/tui/main.c)
add_library(permscope_tui STATIC ${tui_sources})
target_link_libraries(permscope_tui PUBLIC permscope_store PkgConfig::TERMINAL)

add_executable(permscope tui/main.c)
target_link_libraries(permscope PRIVATE permscope_tui)

# The program finds its examples and lessons from where it is itself (tui/share.c).
include(GNUInstallDirs)
file(RELATIVE_PATH share_from_bin ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_DATADIR}/permscope)
set_source_files_properties(tui/share.c PROPERTIES
                            COMPILE_DEFINITIONS PERMSCOPE_SHARE_FROM_BIN="${share_from_bin}")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/share ${PROJECT_BINARY_DIR}/permscope-share SYMBOLIC)

install(TARGETS permscope)
install(DIRECTORY share/examples share/lessons DESTINATION ${CMAKE_INSTALL_DATADIR}/permscope)
install(DIRECTORY share/doc/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
# Jansson is linked into the program, and its licence asks that its notice go with it.
install(FILES /usr/share/doc/libjansson-dev/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}
        RENAME copyright.jansson OPTIONAL)
install(FILES share/man/permscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES share/completions/permscope.bash RENAME permscope
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Debian's zsh looks in site-functions only under /usr/local, and other systems' only there.
foreach(folder site-functions vendor-completions)
  install(FILES share/completions/permscope.zsh RENAME _permscope
          DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The permscope project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)

if(PERMSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
