afterimage_tests(review SOURCES difference_test.cpp hits_test.cpp LINK afterimage::server_internal)
