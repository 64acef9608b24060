# cmake -DFILES=... -DOUTPUT=... -P BuildIdentity.cmake writes a digest of the files as a C string.

foreach(file IN LISTS FILES)
  file(SHA256 ${file} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 identity "${digests}")
file(WRITE ${OUTPUT} "\"${identity}\"\n")
