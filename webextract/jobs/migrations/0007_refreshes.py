from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0006_linked_pages"),
    ]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("fetch", "Fetch"),
                    ("linked", "Linked"),
                    ("learn", "Learn"),
                    ("compare", "Compare"),
                    ("teach", "Teach"),
                    ("announce", "Announce"),
                    ("ping", "Ping"),
                ],
                max_length=10,
            ),
        ),
    ]
