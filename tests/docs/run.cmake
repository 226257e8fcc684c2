# Runs PROGRAM in a folder that has only a copy of config/, and compares its output with STEM.txt.
file(REMOVE_RECURSE ${STEM}.run)
file(COPY ${PROJECT}/config DESTINATION ${STEM}.run)
execute_process(COMMAND ${PROGRAM} WORKING_DIRECTORY ${STEM}.run
  OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)

file(READ ${STEM}.txt promised)
if(NOT promised STREQUAL "" AND NOT printed STREQUAL promised)
  message(FATAL_ERROR "The page says that it prints:\n${promised}But it printed:\n${printed}")
endif()
