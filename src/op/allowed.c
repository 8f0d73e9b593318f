/* Which operations the standard allows on which predefined datatypes. */
#include "datatype/predefined.h"
#include "op/kernel.h"

#define BIT(code) (UINT32_C(1) << OP_##code)
#define ORDER (BIT(MIN) | BIT(MAX))
#define ARITHMETIC (BIT(SUM) | BIT(PROD))
#define BITWISE (BIT(BAND) | BIT(BOR) | BIT(BXOR) | BIT(COMPARE_SWAP))
#define LOGIC (BIT(LAND) | BIT(LOR) | BIT(LXOR) | BIT(COMPARE_SWAP))

#define ON_C_INTEGER (ORDER | ARITHMETIC | BITWISE | LOGIC)
#define ON_FORTRAN_INTEGER (ORDER | ARITHMETIC | BITWISE)
#define ON_MULTI_LANGUAGE ON_C_INTEGER /* LOGIC is beyond the standard; MPICH allows it */
#define ON_FLOATING (ORDER | ARITHMETIC)
#define ON_LOGICAL LOGIC
#define ON_COMPLEX ARITHMETIC
#define ON_BYTE BITWISE
#define ON_PAIR (BIT(MINLOC) | BIT(MAXLOC))
#define ON_NONE 0

#define ENTRY(name, slot, size, alignment, element, group) \
    [slot] = {ON_##group | BIT(REPLACE) | BIT(NO_OP), element},

const struct op_type op_types[OP_TYPES] = {PREDEFINED_DATATYPES(ENTRY)};
