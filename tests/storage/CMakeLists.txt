afterimage_tests(storage
  SOURCES csv_test.cpp file_test.cpp journal_test.cpp
  LINK afterimage::storage_internal)
