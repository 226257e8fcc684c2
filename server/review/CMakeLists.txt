target_sources(afterimage_server PRIVATE fighter.cpp hindsight.cpp hits.cpp hits_json.cpp)
