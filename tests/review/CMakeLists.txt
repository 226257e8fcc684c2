afterimage_tests(review SOURCES hits_test.cpp LINK afterimage::server_internal)
