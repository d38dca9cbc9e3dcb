# Writes OUTPUT, a C file that holds every rule file under FOLDER (core/ops/rule_file.h).
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*.rules)
list(LENGTH names count)
set(index 0)
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  string(APPEND texts "static const char text${index}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${name}\", {text${index}, sizeof text${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"core/ops/rule_file.h\"\n${texts}"
     "const RuleFile builtin_rule_files[] = {\n${rows}};\n"
     "const size_t builtin_rule_file_count = ${count};\n")
