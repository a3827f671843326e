set(%1$s "%2$s")
include(ExternalProject)
ExternalProject_Add(%3$s
    PREFIX ${CMAKE_CURRENT_SOURCE_DIR}/%3$s
    GIT_REPOSITORY "%4$s"
    GIT_TAG ${%1$s}
    CONFIGURE_COMMAND "" INSTALL_COMMAND "" BUILD_ALWAYS ON BUILD_IN_SOURCE ON
    BUILD_COMMAND ./build.sh)
