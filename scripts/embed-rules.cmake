# Writes OUTPUT, a C file that holds every rule file under FOLDER (core/ops/registry/rule_file.h).
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*.rules)
list(LENGTH names count)
set(index 0)
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  string(APPEND texts "static const char text${index}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${name}\", {text${index}, sizeof text${index} - 1}},\n")
  file(READ ${FOLDER}/${name} text)
  string(REGEX REPLACE "#[^\n]*" "" text "${text}")
  string(REGEX MATCHALL "[ \n]is[ \n]+[a-z_]+" used "${text}")
  list(TRANSFORM used REPLACE "^.is[ \n]+" "")
  list(REMOVE_DUPLICATES used)
  list(JOIN used "|" used)
  string(APPEND families "    \"${used}\",\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"core/ops/registry/rule_file.h\"\n${texts}"
     "const RuleFile builtin_rule_files[] = {\n${rows}};\n"
     "const char *const builtin_rule_families[] = {\n${families}};\n"
     "const size_t builtin_rule_file_count = ${count};\n")
