# dot(a, b, length, lag) is sum(a[t] * b[(t + lag) % length] for t in range(length)),
# for arrays of type "h". In Python, a V1 would need most of a second for one answer.
@micropython.asm_thumb
def dot(r0, r1, r2, r3):
    lsl(r2, r2, 1)  # from numbers to bytes
    lsl(r3, r3, 1)
    mov(r4, r2)  # the bytes still to do
    mov(r5, 0)  # the sum
    label(again)
    ldrh(r6, [r0, 0])
    add(r7, r1, r3)
    ldrh(r7, [r7, 0])
    data(2, 0xB236, 0xB23F)  # sxth r6 and sxth r7, which give the numbers their signs
    mul(r6, r7)
    add(r5, r5, r6)
    add(r0, 2)
    add(r3, 2)
    cmp(r3, r2)
    blt(within)
    mov(r3, 0)
    label(within)
    sub(r4, 2)
    bgt(again)
    mov(r0, r5)
