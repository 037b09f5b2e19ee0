if(WIN32)
    add_test(NAME tools COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/tools.sh" $<TARGET_FILE:pawl-shader> $<TARGET_FILE:pawl-info>)
endif()
