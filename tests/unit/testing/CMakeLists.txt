# Links only what a user would.
tickwire_test(testing SOURCES manual_test.cpp players_test.cpp room_test.cpp LIBRARIES tickwire::testing)
