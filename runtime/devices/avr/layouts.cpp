#include "runtime/devices/avr/layouts.hpp"

// The tests compare these tables with avr-libc's headers.

namespace taemu::avr {
namespace {

const Layout usual{.bits = R"(TCCR#A: COM#A1 COM#A0 COM#B1 COM#B0 COM#C1 COM#C0 WGM#1 WGM#0
        TCCR#B: ICNC# ICES# - WGM#3 WGM#2 CS#2 CS#1 CS#0  TCCR#C: FOC#A FOC#B FOC#C - - - - -
        TCCR0B: FOC0A FOC0B - - WGM02 CS02 CS01 CS00  TCCR2B: FOC2A FOC2B - - WGM22 CS22 CS21 CS20
        TIMSK#: ICIE# - OCIE#C OCIE#B OCIE#A TOIE#  TIFR#: ICF# - OCF#C OCF#B OCF#A TOV#
        EICRA: ISC31 ISC30 ISC21 ISC20 ISC11 ISC10 ISC01 ISC00
        EICRB: ISC71 ISC70 ISC61 ISC60 ISC51 ISC50 ISC41 ISC40
        EIMSK: INT7 INT6 INT5 INT4 INT3 INT2 INT1 INT0
        EIFR: INTF7 INTF6 INTF5 INTF4 INTF3 INTF2 INTF1 INTF0  MCUSR: WDRF BORF EXTRF PORF
        CLKPR: CLKPCE - - - CLKPS3 CLKPS2 CLKPS1 CLKPS0  WDTCSR: WDIF WDIE WDP3 WDCE WDE WDP2 WDP1 WDP0
        WDTCR: WDIF WDIE WDP3 WDCE WDE WDP2 WDP1 WDP0  EECR: EEPM1 EEPM0 EERIE EEMPE EEPE EERE
        ACSR: ACD ACBG ACO ACI ACIE ACIC ACIS1 ACIS0
        ADCSRA: ADEN ADSC ADATE ADIF ADIE ADPS2 ADPS1 ADPS0
        SPCR: SPIE SPE DORD MSTR CPOL CPHA SPR1 SPR0  UCSRB: RXCIE TXCIE UDRIE RXEN TXEN UCSZ2 RXB8 TXB8
        UCSR#B: RXCIE# TXCIE# UDRIE# RXEN# TXEN# UCSZ#2 RXB8# TXB8#
        TWCR: TWINT TWEA TWSTA TWSTO TWWC TWEN - TWIE)"};

/// The ATmega8, 16, 32 and 128.
const Layout classic{
    .registers = R"(24:ADCL ADCH ADCSRA ADMUX ACSR 2d:SPCR SPSR SPDR PIND DDRD PORTD PINC DDRC PORTC
        PINB DDRB PORTB 3c:EECR EEDR EEARL EEARH 41:WDTCR 43:OCR2 TCNT2 TCCR2 ICR1L ICR1H OCR1BL OCR1BH
        OCR1AL OCR1AH TCNT1L TCNT1H TCCR1B TCCR1A 52:TCNT0 TCCR0 MCUCSR MCUCR)",
    .bits = R"(TCCR#: FOC# WGM#0 COM#1 COM#0 WGM#1 CS#2 CS#1 CS#0  EECR: EERIE EEMWE EEWE EERE
        TIMSK: OCIE2 TOIE2 TICIE1 OCIE1A OCIE1B TOIE1 OCIE0 TOIE0  WDTCR: WDCE WDE WDP2 WDP1 WDP0
        TIFR: OCF2 TOV2 ICF1 OCF1A OCF1B TOV1 OCF0 TOV0  MCUCSR: JTD ISC2 - - WDRF BORF EXTRF PORF)",
    .is_classic = true,
    .has_unguarded_period = true};

const Layout small_classic{
    .registers = R"(20:TWBR TWSR TWAR TWDR 29:UBRRL UCSRB UCSRA UDR 40:UCSRC 42:ASSR 50:SFIOR OSCCAL
        56:TWCR SPMCR TIFR TIMSK GIFR GICR)",
    .bits = R"(TCCR1A: COM1A1 COM1A0 COM1B1 COM1B0 FOC1A FOC1B WGM11 WGM10  ASSR: AS2 - - -
        SFIOR: ADTS2 ADTS1 ADTS0 ADHSM ACME PUD PSR2 PSR10
        MCUCR: SE SM2 SM1 SM0 ISC11 ISC10 ISC01 ISC00  GICR: INT1 INT0 INT2 - - - IVSEL IVCE
        GIFR: INTF1 INTF0 INTF2 - - - - -)",
    .vectors = "1:INT0 INT1",
    .pins = "INT0: PD2 INT1: PD3"};

const Layout mega8{.bits = "TCCR0: CS02 CS01 CS00 MCUCSR: WDRF BORF EXTRF PORF",
                   .vectors = "3:OCIE2 TOIE2 TICIE1 OCIE1A OCIE1B TOIE1 TOIE0",
                   .pins = "T0: PD4 T1: PD5 ICP1: PB0 OC1A: PB1 OC1B: PB2 OC2: PB3",
                   .sleep_modes = "indv--s-"};

const Layout classic_of_40{
    .registers = "39:PINA DDRA PORTA 5c:OCR0",
    .pins = R"(INT2: PB2  T0: PB0  OC0: PB3  T1: PB1  ICP1: PD6  OC1A: PD5  OC1B: PD4  OC2: PD7)",
    .unclocked_interrupts = 0x04};

const Layout mega16{.bits = "MCUCR: SM2 SE SM1 SM0 ISC11 ISC10 ISC01 ISC00",
                    .vectors = "3:OCIE2 TOIE2 TICIE1 OCIE1A OCIE1B TOIE1 TOIE0 18:INT2 OCIE0"};

const Layout mega32{.vectors = "3:INT2 OCIE2 TOIE2 TICIE1 OCIE1A OCIE1B TOIE1 OCIE0 TOIE0"};

/// The pins that the ATmega128 shares with its successors.
const Layout pins_of_64{.vectors = "1:INT0 INT1 INT2 INT3 INT4 INT5 INT6 INT7",
                        .pins = R"(INT0: PD0  INT1: PD1  INT2: PD2  INT3: PD3  INT4: PE4  INT5: PE5  INT6: PE6
        INT7: PE7  T1: PD6  ICP1: PD4  OC1A: PB5  OC1B: PB6  OC1C: PB7  T3: PE6  ICP3: PE7  OC3A: PE3
        OC3B: PE4  OC3C: PE5)",
                        .unclocked_interrupts = 0x0f};

const Layout mega128{
    .registers = R"(20:PINF PINE DDRE PORTE 29:UBRR0L UCSR0B UCSR0A UDR0 39:PINA DDRA PORTA 40:SFIOR
        42:OCDR 50:ASSR OCR0 56:TIFR TIMSK EIFR EIMSK EICRB 5c:XDIV 61:DDRF PORTF PING DDRG PORTG
        68:SPMCSR 6a:EICRA 6c:XMCRB XMCRA 6f:OSCCAL TWBR TWSR TWAR TWDR TWCR 78:OCR1CL OCR1CH TCCR1C
        7c:ETIFR ETIMSK 80:ICR3L ICR3H OCR3CL OCR3CH OCR3BL OCR3BH OCR3AL OCR3AH TCNT3L TCNT3H TCCR3B
        TCCR3A TCCR3C 90:UBRR0H 95:UCSR0C 98:UBRR1H UBRR1L UCSR1B UCSR1A UDR1 UCSR1C)",
    .bits = R"(MCUCR: SRE SRW10 SE SM1 SM0 SM2 IVSEL IVCE  SFIOR: TSM - - - ACME PUD PSR0 PSR321
        ASSR: AS0 - - -  MCUCSR: JTD - - - WDRF BORF EXTRF PORF
        ETIMSK: TICIE3 OCIE3A OCIE3B TOIE3 OCIE3C OCIE1C  ETIFR: ICF3 OCF3A OCF3B TOV3 OCF3C OCF1C
        XDIV: XDIVEN XDIV6 XDIV5 XDIV4 XDIV3 XDIV2 XDIV1 XDIV0)",
    .vectors = R"(9:OCIE2 TOIE2 TICIE1 OCIE1A OCIE1B TOIE1 OCIE0 TOIE0 24:OCIE1C TICIE3 OCIE3A
        OCIE3B OCIE3C TOIE3)",
    .pins = "OC0: PB4 T2: PD7 OC2: PB7"};

/// Every later ATmega, and the AT90USB162.
const Layout mega{
    .registers = R"(23:PINB DDRB PORTB PINC DDRC PORTC PIND DDRD PORTD 35:TIFR0 TIFR1 3b:PCIFR EIFR
        EIMSK GPIOR0 EECR EEDR EEARL EEARH GTCCR TCCR0A TCCR0B TCNT0 OCR0A OCR0B 4a:GPIOR1 GPIOR2 SPCR
        SPSR SPDR 50:ACSR 53:SMCR MCUSR MCUCR 57:SPMCSR 60:WDTCSR CLKPR 66:OSCCAL 68:PCICR EICRA
        6b:PCMSK0 6e:TIMSK0 TIMSK1 80:TCCR1A TCCR1B TCCR1C 84:TCNT1L TCNT1H ICR1L ICR1H OCR1AL OCR1AH
        OCR1BL OCR1BH)",
    .bits = R"(GTCCR: TSM - - - - - PSRASY PSRSYNC  ASSR: EXCLK AS2 - - - - -
        SMCR: SM2 SM1 SM0 SE  PCICR: PCIE3 PCIE2 PCIE1 PCIE0  PCIFR: PCIF3 PCIF2 PCIF1 PCIF0
        MCUCR: JTD BODS BODSE PUD - - IVSEL IVCE  PRR: PRTIM2 PRTIM0 - PRTIM1 - - -
        PRR0: PRTIM2 PRTIM0 - PRTIM1 - - -  PRR1: PRTIM5 PRTIM4 PRTIM3 - - -)"};

const Layout adc_and_twi{
    .registers = R"(78:ADCL ADCH ADCSRA ADCSRB ADMUX 7e:DIDR0 DIDR1 b8:TWBR TWSR TWAR TWDR TWCR TWAMR)"};

const Layout without_usb{.registers =
                             R"(37:TIFR2 6c:PCMSK1 PCMSK2 70:TIMSK2 b0:TCCR2A TCCR2B TCNT2 OCR2A OCR2B b6:ASSR
        c0:UCSR0A UCSR0B UCSR0C c4:UBRR0L UBRR0H UDR0)"};

const Layout uart_1{.registers = "c8:UCSR1A UCSR1B UCSR1C cc:UBRR1L UBRR1H UDR1"};

const Layout timer_3{.registers =
                         R"(38:TIFR3 65:PRR1 71:TIMSK3 90:TCCR3A TCCR3B TCCR3C 94:TCNT3L TCNT3H ICR3L ICR3H
        OCR3AL OCR3AH OCR3BL OCR3BH)"};

const Layout mega328{
    .registers = "64:PRR",
    .bits = R"(PRR: PRTWI PRTIM2 PRTIM0 - PRTIM1 PRSPI PRUSART0 PRADC  SPSR: SPIF WCOL - - - - - SPI2X
        UCSR0A: RXC0 TXC0 UDRE0 FE0 DOR0 UPE0 U2X0 MPCM0
        UCSR0C: UMSEL01 UMSEL00 UPM01 UPM00 USBS0 UCSZ01 UCSZ00 UCPOL0
        ADMUX: REFS1 REFS0 ADLAR - MUX3 MUX2 MUX1 MUX0  ADCSRB: ACME - - - ADTS2 ADTS1 ADTS0
        ASSR: EXCLK AS2 TCN2UB OCR2AUB OCR2BUB TCR2AUB TCR2BUB)",
    .vectors = R"(1:INT0 INT1 PCIE0 PCIE1 PCIE2 WDIE OCIE2A OCIE2B TOIE2 ICIE1 OCIE1A OCIE1B TOIE1
        OCIE0A OCIE0B TOIE0 SPIE RXCIE0 UDRIE0 TXCIE0 ADIE EERIE 24:TWIE)",
    .pins = R"(INT0: PD2  INT1: PD3  PCMSK0: PB0-PB7  PCMSK1: PC0-PC6  PCMSK2: PD0-PD7  T0: PD4
        OC0A: PD6  OC0B: PD5  T1: PD5  ICP1: PB0  OC1A: PB1  OC1B: PB2  OC2A: PB3  OC2B: PD3  RXD: PD0
        TXD: PD1  SS: PB2  MOSI: PB3  MISO: PB4  SCK: PB5  SDA: PC4  SCL: PC5  ADC: PC0-PC5
        DIDR0: PC0-PC5  DIDR1: PD6-PD7  TOSC: PB6-PB7  XCK: PD4)",
    .is_mega328 = true};

const Layout mega644{
    .registers = "20:PINA DDRA PORTA 51:OCDR 64:PRR0 73:PCMSK3",
    .vectors = R"(1:INT0 INT1 INT2 PCIE0 PCIE1 PCIE2 PCIE3 WDIE OCIE2A OCIE2B TOIE2 ICIE1 OCIE1A
        OCIE1B TOIE1 OCIE0A OCIE0B TOIE0)",
    .pins = R"(INT0: PD2  INT1: PD3  INT2: PB2  PCMSK0: PA0-PA7  PCMSK1: PB0-PB7  PCMSK2: PC0-PC7
        PCMSK3: PD0-PD7  T0: PB0  OC0A: PB3  OC0B: PB4  T1: PB1  ICP1: PD6  OC1A: PD5  OC1B: PD4
        OC2A: PD7  OC2B: PD6)",
    .unclocked_interrupts = 0x07};

const Layout mega1284{.bits = "PRR1: PRTIM3",
                      .vectors = "31:ICIE3 OCIE3A OCIE3B TOIE3",
                      .pins = "ICP3: PB5 OC3A: PB6 OC3B: PB7"};

const Layout mega1281{
    .registers = R"(20:PINA DDRA PORTA 2c:PINE DDRE PORTE PINF DDRF PORTF PING DDRG PORTG 39:TIFR4
        TIFR5 51:OCDR 64:PRR0 6a:EICRB 72:TIMSK4 TIMSK5 7d:DIDR2 8c:OCR1CL OCR1CH 9c:OCR3CL OCR3CH
        a0:TCCR4A TCCR4B TCCR4C a4:TCNT4L TCNT4H ICR4L ICR4H OCR4AL OCR4AH OCR4BL OCR4BH OCR4CL OCR4CH
        120:TCCR5A TCCR5B TCCR5C 124:TCNT5L TCNT5H ICR5L ICR5H OCR5AL OCR5AH OCR5BL OCR5BH OCR5CL
        OCR5CH)",
    .vectors = R"(9:PCIE0 PCIE1 PCIE2 WDIE OCIE2A OCIE2B TOIE2 ICIE1 OCIE1A OCIE1B OCIE1C TOIE1
        OCIE0A OCIE0B TOIE0 31:ICIE3 OCIE3A OCIE3B OCIE3C TOIE3 41:ICIE4 OCIE4A OCIE4B OCIE4C TOIE4
        ICIE5 OCIE5A OCIE5B OCIE5C TOIE5)",
    .pins = "PCMSK0: PB0-PB7 PCMSK1: PE0 T0: PD7 OC0A: PB7 OC0B: PG5 OC2A: PB4"};

const Layout external_memory{.registers = "74:XMCRA XMCRB"};

const Layout mega2560{
    .registers = R"(d0:UCSR2A UCSR2B UCSR2C d4:UBRR2L UBRR2H UDR2 100:PINH DDRH PORTH PINJ DDRJ PORTJ
        PINK DDRK PORTK PINL DDRL PORTL 130:UCSR3A UCSR3B UCSR3C 134:UBRR3L UBRR3H UDR3)",
    .pins = R"(PCMSK1: PE0 PJ0-PJ6  PCMSK2: PK0-PK7  OC2B: PH6  T4: PH7  ICP4: PL0  OC4A: PH3
        OC4B: PH4  OC4C: PH5  T5: PL2  ICP5: PL1  OC5A: PL3  OC5B: PL4  OC5C: PL5)"};

/// The chips with a radio. Their deeper sleep modes turn off regulators, which take their own time to start.
const Layout radio{.registers = "63:PRR2 75:NEMCR 77:ADCSRC", .sleep_modes = "i-------", .has_radio = true};

const Layout usb{.registers = R"(49:PLLCSR 64:PRR0 PRR1 6a:EICRB 8c:OCR1CL OCR1CH cb:UCSR1D d8:USBCON e0:UDCON
        UDINT UDIEN UDADDR UDFNUML UDFNUMH UDMFN e8:UEINTX UENUM UERST UECONX UECFG0X UECFG1X UESTA0X
        UESTA1X UEIENX UEDATX UEBCLX f4:UEINT)",
                 .vectors = "1:INT0 INT1 INT2 INT3",
                 .pins = R"(INT0: PD0  INT1: PD1  INT2: PD2  INT3: PD3  PCMSK0: PB0-PB7  T0: PD7  OC0A: PB7
        OC0B: PD0  OC1C: PB7)",
                 .unclocked_interrupts = 0x0f};

/// The ATmega32U4. Its timer 4 is of a kind that is not modelled, and has no vectors here.
const Layout mega32u4{
    .registers = R"(2c:PINE DDRE PORTE PINF DDRF PORTF 39:TIFR4 51:OCDR PLLFRQ 67:RCCTRL 72:TIMSK4
        7d:DIDR2 9c:OCR3CL OCR3CH be:TCNT4 TC4H TCCR4A TCCR4B TCCR4C TCCR4D TCCR4E CLKSEL0 CLKSEL1
        CLKSTA cf:OCR4A OCR4B OCR4C OCR4D d4:DT4 d7:UHWCON d9:USBSTA USBINT f3:UEBCHX)",
    .bits = "TCCR4A: TCCR4B: TCCR4C: TIMSK4: TIFR4:",
    .vectors = R"(7:INT6 9:PCIE0 12:WDIE 16:ICIE1 OCIE1A OCIE1B OCIE1C TOIE1 OCIE0A OCIE0B TOIE0
        31:ICIE3 OCIE3A OCIE3B OCIE3C TOIE3)",
    .pins = "INT6: PE6 T1: PD6 ICP1: PD4 OC1A: PB5 OC1B: PB6 ICP3: PC7 OC3A: PC6"};

const Layout usb162{
    .registers = "51:DWDR 62:WDTCKD REGCR 6c:PCMSK1",
    .vectors = R"(5:INT4 INT5 INT6 INT7 PCIE0 PCIE1 13:WDIE ICIE1 OCIE1A OCIE1B OCIE1C TOIE1 OCIE0A
        OCIE0B TOIE0)",
    .pins = R"(INT4: PC7  INT5: PD4  INT6: PD6  INT7: PD7  PCMSK1: PC6 PC5 PC4 PC2 PD5  T1: PB4
        ICP1: PC7  OC1A: PC6  OC1B: PC5)",
    .sleep_modes = "i-dv--se"};

const Layout tiny{
    .registers = R"(28:ACSR 36:PINB DDRB PORTB 3c:EECR EEDR EEARL 46:CLKPR 51:OSCCAL TCNT0 TCCR0B
        MCUSR MCUCR 57:SPMCSR 5a:GIFR GIMSK)",
    .bits = R"(MCUCR: BODS PUD SE SM1 SM0 BODSE ISC01 ISC00  GTCCR: TSM - - - - - - PSR10
        PRR: PRTIM1 PRTIM0 - -  GIMSK: INT0 PCIE - - - - -  GIFR: INTF0 PCIF - - - - -)",
    .sleep_modes = "ind-"};

const Layout tiny_adc{.registers = "23:ADCSRB ADCL ADCH ADCSRA ADMUX"};

const Layout tiny13{
    .registers = R"(34:DIDR0 PCMSK 41:WDTCR 45:PRR 48:GTCCR OCR0B 4e:DWDR TCCR0A BODCR 56:OCR0A
        58:TIFR0 TIMSK0)",
    .bits = "PRR: PRTIM0 - TIMSK0: OCIE0B OCIE0A TOIE0 - TIFR0: OCF0B OCF0A TOV0 -",
    .vectors = "1:INT0 PCIE TOIE0 6:OCIE0A OCIE0B WDIE",
    .pins = "INT0: PB1 PCMSK: PB0-PB5 T0: PB2 OC0A: PB0 OC0B: PB1"};

/// The ATtiny25, 45 and 85. Their timer 1 is of a kind that is not modelled, and has no vectors here.
const Layout tiny85{
    .registers = R"(2d:USICR USISR USIDR USIBR GPIOR0 GPIOR1 GPIOR2 DIDR0 PCMSK 3f:EEARH PRR WDTCR
        DWDR DTPS1 DT1B DT1A 47:PLLCSR OCR0B OCR0A TCCR0A OCR1B GTCCR OCR1C OCR1A TCNT1 TCCR1 58:TIFR
        TIMSK)",
    .bits = R"(GTCCR: TSM PWM1B COM1B1 COM1B0 FOC1B FOC1A PSR1 PSR0
        TIMSK: OCIE1A OCIE1B OCIE0A OCIE0B TOIE1 TOIE0 -  TIFR: OCF1A OCF1B OCF0A OCF0B TOV1 TOV0 -)",
    .vectors = "1:INT0 PCIE 5:TOIE0 10:OCIE0A OCIE0B WDIE",
    .pins = "INT0: PB2 PCMSK: PB0-PB5 T0: PB2 OC0A: PB0 OC0B: PB1",
    .has_unguarded_period = true};

const Layout larger_tiny{
    .registers = R"(2d:USICR USISR USIDR 33:GPIOR0 GPIOR1 GPIOR2 39:PINA DDRA PORTA 41:WDTCSR TCCR1C
        GTCCR ICR1L ICR1H 48:OCR1BL OCR1BH OCR1AL OCR1AH TCNT1L TCNT1H TCCR1B TCCR1A TCCR0A 56:OCR0A
        5c:OCR0B)"};

const Layout tiny84{
    .registers = R"(20:PRR DIDR0 2b:TIFR1 TIMSK1 30:USIBR 32:PCMSK0 3f:EEARH PCMSK1 47:DWDR 58:TIFR0
        TIMSK0)",
    .bits = "GIMSK: INT0 PCIE1 PCIE0 - - - - GIFR: INTF0 PCIF1 PCIF0 - - - -",
    .vectors = "1:INT0 PCIE0 PCIE1 WDIE ICIE1 OCIE1A OCIE1B TOIE1 OCIE0A OCIE0B TOIE0",
    .pins = R"(INT0: PB2  PCMSK0: PA0-PA7  PCMSK1: PB0-PB3  T0: PA3  OC0A: PB2  OC0B: PA7
        T1: PA4  ICP1: PA7  OC1A: PA6  OC1B: PA5)",
    .sleep_modes = "inds",
    .has_unguarded_period = true};

const Layout tiny2313{
    .registers = R"(21:DIDR UBRRH UCSRC 29:UBRRL UCSRB UCSRA UDR 30:PIND DDRD PORTD 40:PCMSK 58:TIFR
        TIMSK)",
    .bits = R"(MCUCR: PUD SM1 SE SM0 ISC11 ISC10 ISC01 ISC00  GIMSK: INT1 INT0 PCIE - - - - -
        GIFR: INTF1 INTF0 PCIF - - - - -  TIMSK: TOIE1 OCIE1A OCIE1B - ICIE1 OCIE0B TOIE0 OCIE0A
        TIFR: TOV1 OCF1A OCF1B - ICF1 OCF0B TOV0 OCF0A  GTCCR: PSR10)",
    .vectors = R"(1:INT0 INT1 ICIE1 OCIE1A TOIE1 TOIE0 11:PCIE OCIE1B OCIE0A OCIE0B 18:WDIE)",
    .pins = R"(INT0: PD2  INT1: PD3  PCMSK: PB0-PB7  T0: PD4  OC0A: PB2  OC0B: PD5  T1: PD5
        ICP1: PD6  OC1A: PB3  OC1B: PB4)",
    .sleep_modes = "idsd"};

const Layout tiny4313{
    .registers = "20:USIBR 24:PCMSK1 PCMSK2 PRR BODCR",
    .bits = R"(GIMSK: INT1 INT0 PCIE PCIE2 PCIE1 - - -  GIFR: INTF1 INTF0 PCIF PCIF2 PCIF1 - - -)",
    .vectors = "19:PCIE1 PCIE2",
    .pins = "PCMSK1: PA0-PA2 PCMSK2: PD0-PD6"};

/// Merges partial layouts into `usual`. Where two parts differ, the later one wins.
Layout join(std::initializer_list<Layout> parts) {
  Layout whole = usual;
  for (const Layout& part : parts) {
    whole.registers += ' ' + part.registers;
    whole.bits += ' ' + part.bits;
    whole.vectors += ' ' + part.vectors;
    whole.pins += ' ' + part.pins;
    if (part.sleep_modes != usual.sleep_modes) whole.sleep_modes = part.sleep_modes;
    whole.unclocked_interrupts |= part.unclocked_interrupts;
    whole.is_classic |= part.is_classic;
    whole.has_unguarded_period |= part.has_unguarded_period;
    whole.has_radio |= part.has_radio;
    whole.is_mega328 |= part.is_mega328;
  }
  return whole;
}

}  // namespace

Layout layout_of(Family family) {
  switch (family) {
    case Family::mega8: return join({classic, small_classic, mega8});
    case Family::mega16: return join({classic, small_classic, classic_of_40, mega16});
    case Family::mega32: return join({classic, small_classic, classic_of_40, mega32});
    case Family::mega128: return join({classic, pins_of_64, mega128});
    case Family::mega328: return join({mega, adc_and_twi, without_usb, mega328});
    case Family::mega644: return join({mega, adc_and_twi, without_usb, uart_1, mega644});
    case Family::mega1284: return join({mega, adc_and_twi, without_usb, uart_1, timer_3, mega644, mega1284});
    case Family::mega1281:
      return join({mega, adc_and_twi, without_usb, uart_1, timer_3, pins_of_64, mega1281, external_memory});
    case Family::mega2560:
      return join(
          {mega, adc_and_twi, without_usb, uart_1, timer_3, pins_of_64, mega1281, external_memory, mega2560});
    case Family::radio:
      return join({mega, adc_and_twi, without_usb, uart_1, timer_3, pins_of_64, mega1281, radio});
    case Family::mega32u4: return join({mega, adc_and_twi, uart_1, timer_3, usb, mega32u4});
    case Family::usb162: return join({mega, uart_1, usb, usb162});
    case Family::tiny13: return join({tiny, tiny_adc, tiny13});
    case Family::tiny85: return join({tiny, tiny_adc, tiny85});
    case Family::tiny84: return join({tiny, tiny_adc, larger_tiny, tiny84});
    case Family::tiny2313: return join({tiny, larger_tiny, tiny2313});
    case Family::tiny4313: return join({tiny, larger_tiny, tiny2313, tiny4313});
  }
  return {};
}

}  // namespace taemu::avr
