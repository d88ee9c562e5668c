#ifdef __cplusplus
extern "C" {
#endif

unsigned count_words(const char *text);
unsigned hundreds(unsigned n);

#ifdef __cplusplus
}
#endif
